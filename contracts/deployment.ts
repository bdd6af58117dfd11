/** The worker on Cloudflare, with its tables on a libSQL server and its host on the owner's machine. */
import { z } from "zod";
import { defineRoute } from "./route.ts";

export const loopbackName = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

/** Whether a token may be sent to this address: it is under TLS, or stays on one machine. */
export function isPrivateLine(address: string): boolean {
  const url = URL.parse(address);
  return (
    !!url &&
    (/^(https|libsql):$/.test(url.protocol) ? !url.search : url.protocol === "http:" && loopbackName.test(url.hostname))
  );
}

/** What `roost host` is given. The two addresses are remembered in the home. */
export interface Hosting {
  worker?: string;
  database?: string;
  /** The paths of a certificate and its key, in PEM. */
  cert?: string;
  key?: string;
  /** Whether the home may take the place of what the deployment holds. */
  replace?: boolean;
}

export const objectBindings = ["SESSIONS", "AGENTS", "JOBS"] as const;

/** An object is read and written whole, in an isolate that has 128 MB. */
export const largestObjectMegabytes = 32;

const access = "owner";
const object = "/deployment/objects/:binding/:name";

export const deploymentRoutes = {
  show: defineRoute({
    method: "GET",
    path: "/deployment",
    summary: "The libSQL server of a deployment. Roost calls this itself",
    access,
    response: z.object({ database: z.string() }),
  }),
  dump: defineRoute({
    method: "GET",
    path: object,
    summary: "The tables of a deployment's object, for a backup. Roost calls this itself",
    access,
  }),
  load: defineRoute({
    method: "POST",
    path: object,
    summary: "Replace the tables of a deployment's object. Roost calls this itself",
    access,
    bytes: true,
    response: z.object({ has_timers: z.boolean() }),
  }),
};
