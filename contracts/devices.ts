/** Browsers on other machines, such as a phone's, that the owner has signed in. */
import { z } from "zod";
import { defineRoute, done, listOf } from "./route.ts";
import { labelName } from "./trust.ts";

export const deviceLimits = { devices: 100, codeMinutes: 5 };

const device = z.object({
  id: z.string(),
  name: labelName,
  origin: z.string().describe("The one address at which it is signed in"),
  signed_in_at: z.iso.datetime(),
  last_used_at: z.iso.datetime().describe("To the minute"),
});
export type Device = z.infer<typeof device>;

const newDevice = z.strictObject({
  name: labelName.default("Phone"),
  origin: z
    .url({ protocol: /^https?$/, error: "Give an address such as https://study.example" })
    .max(300)
    .optional()
    .describe("Where the device reaches Roost. The first of `GET /devices/origins` if left out"),
});
export type NewDevice = z.infer<typeof newDevice>;

const deviceCode = z.object({
  id: z.string().describe("The device's, once it has signed in"),
  url: z.url(),
  expires_at: z.iso.datetime(),
});
export type DeviceCode = z.infer<typeof deviceCode>;

export const isEncrypted = (url: string): boolean => url.startsWith("https:");

export const plainHttpWarning =
  "This address is plain HTTP. Unless the network encrypts it, as a tailnet does, whoever is on that network can read everything and take the sign-in.";

export const noOrigin =
  "A phone cannot reach Roost yet. Start it with `roost serve --host ADDRESS`, or put a TLS proxy in front and allow its host name on the Access page.";

const access = "owner";

export const deviceRoutes = {
  list: defineRoute({
    method: "GET",
    path: "/devices",
    summary: "List the devices that are signed in",
    access,
    response: listOf(device),
  }),
  origins: defineRoute({
    method: "GET",
    path: "/devices/origins",
    summary: "The addresses at which a device may reach Roost",
    access,
    response: listOf(z.string()),
  }),
  code: defineRoute({
    method: "POST",
    path: "/devices/codes",
    summary: "Make a link that signs one device in as the owner, within five minutes",
    access,
    body: newDevice,
    response: deviceCode,
    status: 201,
  }),
  signIn: defineRoute({
    method: "GET",
    path: "/devices/sign-in",
    summary: "Trade a device's code for a cookie and go to /ui",
    access: "public",
    query: z.object({ code: z.string() }),
    status: 303,
  }),
  signOut: defineRoute({
    method: "DELETE",
    path: "/devices/:id",
    summary: "Sign a device out at once, or void its code",
    access,
    response: done,
  }),
};
