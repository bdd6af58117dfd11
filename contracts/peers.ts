import { z } from "zod";
import { localModel } from "./local-models.ts";
import { providerId } from "./providers.ts";
import { defineRoute, done, listOf } from "./route.ts";

export const peerLimits = {
  peers: 100,
  addresses: 8,
  codeMinutes: 10,
  megabytes: 32,
  requestsPerMinute: 600,
  chatsAtWork: 16,
};
export const usualPeerPort = 1340;

export const peerKey = z
  .string()
  .regex(/^[\w-]{43}$/)
  .describe("The SHA-256 of its certificate, in base64url");

export const keyPrefixOf = (key: string): string => key.slice(0, 16);

/** What two people compare. It is enough to tell machines apart, and the code has authenticated the whole key. */
export const shortKey = (key: string): string => keyPrefixOf(key).replace(/.{4}(?!$)/g, "$& ");

export const peerAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(260)
  .overwrite((given) => (/^[\da-f]*:[\da-f]*:[\da-f:.]*$/.test(given) ? `[${given}]` : given))
  .overwrite((given) => (/:\d+$/.test(given) ? given : `${given}:${usualPeerPort}`))
  .refine(
    (given) => /^(\[[\da-f:.]+\]|[\w.-]+):\d+$/.test(given) && URL.canParse(`https://${given}`),
    "Write an address and perhaps a port, such as 100.64.0.3 or 100.64.0.3:1340",
  );
const addresses = z.array(peerAddress).max(peerLimits.addresses);

export const peerName = providerId.toLowerCase().describe("Its models are NAME/MODEL, and its agents peer:NAME/AGENT");

/** A peer's agent, as a chat's back end and as an address. */
export const peerBackend = (name: string, agent: string): string => `peer:${name}/${agent}`;

export const isPeerAgent = (id: string | null | undefined): id is `peer:${string}` => id?.startsWith("peer:") ?? false;

const agentIds = z.array(z.string().min(1).max(200)).max(100);

export const grant = z.strictObject({
  models: z.boolean().describe("Run this machine's local models"),
  run: agentIds.describe("Agents that it may set to work, on the files in their folders"),
  message: agentIds.describe("Agents that it may only talk to. They answer with no tools"),
  memory: z.boolean().describe("It is your own machine, so those agents recall what they know of you"),
});
export type Grant = z.infer<typeof grant>;
export const noGrant: Grant = { models: false, run: [], message: [], memory: false };

export const offer = z.object({
  models: z
    .array(
      z.object({
        id: z.string().max(512),
        kind: localModel.shape.kind.optional().catch(undefined),
        window: z.int().positive().nullable().catch(null),
        tools: z.boolean(),
      }),
    )
    .max(1000),
  agents: z
    .array(
      z.object({
        id: z.string().max(200),
        name: z.string().max(200),
        description: z.string().max(2000),
        may: z.enum(["run", "message"]),
      }),
    )
    .max(200),
});
export type Offer = z.infer<typeof offer>;

export const peer = z.object({
  id: z.string(),
  name: peerName,
  key: peerKey,
  state: z
    .enum(["asking", "asked", "paired", "ended"])
    .describe("`asking` waits for your approval, and `asked` for theirs. `ended` was declined or revoked there"),
  addresses: addresses.describe("With none, it can call this machine and cannot be called"),
  grant: grant.describe("What it may do here"),
  offer: offer.describe("What this machine may do there, as last heard"),
  seen_at: z.iso.datetime().nullable(),
  error: z.string().nullable().describe("Why the last check failed"),
  created_at: z.iso.datetime(),
});
export type Peer = z.infer<typeof peer>;

export const pairingSettings = z.strictObject({
  name: peerName.describe("What this machine asks to be called"),
  listen: addresses.describe("This machine's own addresses, on which peers may reach it. Port 0 picks a free one"),
  discovery: z.boolean().describe("Search the local network for Roosts, and answer their searches"),
});
export type PairingSettings = z.infer<typeof pairingSettings>;

export const listening = z.object({ address: z.string(), error: z.string().nullable() });
export type Listening = z.infer<typeof listening>;

const pairing = z.object({ ...pairingSettings.shape, key: peerKey, listening: z.array(listening) });
export type Pairing = z.infer<typeof pairing>;

export const sighting = z.object({
  address: peerAddress,
  key_prefix: z
    .string()
    .regex(/^[\w-]{16}$/)
    .describe("How it says that its key begins"),
});
export type Sighting = z.infer<typeof sighting>;

const nearby = sighting.extend({ peer: peerName.nullable().describe("The peer whose key begins so") });
export type Nearby = z.infer<typeof nearby>;

export const newPeer = z.strictObject({
  code: z.string().max(4000),
  name: peerName.optional(),
  address: peerAddress.optional().describe("In place of those in the code, such as a forwarded port"),
  grant: grant.partial().optional(),
});
export type NewPeer = z.infer<typeof newPeer>;

export const peerChange = z.strictObject({ name: peerName, addresses, grant: grant.partial() }).partial();
export type PeerChange = z.infer<typeof peerChange>;

const access = "owner";
const onOne = { method: "POST", access, response: peer } as const;

export const peerRoutes = {
  pairing: defineRoute({
    method: "GET",
    path: "/pairing",
    summary: "This machine's name and key, and where it listens for peers",
    access,
    response: pairing,
  }),
  configure: defineRoute({
    method: "PATCH",
    path: "/pairing",
    summary: "Name this machine or the addresses on which it listens for peers, or switch discovery",
    access,
    body: pairingSettings.partial(),
    response: pairing,
  }),
  code: defineRoute({
    method: "POST",
    path: "/pairing/codes",
    summary: "Make a code with which one machine can ask to pair, within ten minutes",
    access,
    response: z.object({ code: z.string(), expires_at: z.iso.datetime() }),
    status: 201,
  }),
  nearby: defineRoute({
    method: "POST",
    path: "/pairing/searches",
    summary: "Search the local network for Roosts, if discovery is on",
    access,
    response: listOf(nearby),
  }),
  ask: defineRoute({
    ...onOne,
    path: "/peers",
    summary: "Ask to pair with the machine that made a code",
    body: newPeer,
    status: 201,
  }),
  list: defineRoute({ method: "GET", path: "/peers", summary: "List peers by name", access, response: listOf(peer) }),
  show: defineRoute({ ...onOne, method: "GET", path: "/peers/:id", summary: "A peer" }),
  approve: defineRoute({
    ...onOne,
    path: "/peers/:id/approve",
    summary: "Accept a machine that asks, and say what it may do",
    body: peerChange,
  }),
  change: defineRoute({
    ...onOne,
    method: "PATCH",
    path: "/peers/:id",
    summary: "Change a peer. What it may no longer do stops at once",
    body: peerChange,
  }),
  check: defineRoute({ ...onOne, path: "/peers/:id/check", summary: "Call a peer, and learn what it offers" }),
  remove: defineRoute({
    method: "DELETE",
    path: "/peers/:id",
    summary: "Decline or revoke a peer, and stop its work here at once",
    access,
    response: done,
  }),
  hear: defineRoute({
    method: "POST",
    path: "/pairing/calls/:key/:verb",
    summary:
      "A call from the machine with this key. Roost's host passes each on, and the answer is one JSON frame a line",
    access,
    body: z.unknown(),
  }),
};
