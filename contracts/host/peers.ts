import { z } from "zod";
import { listening, peerKey, sighting } from "../peers.ts";
import type { Capability } from "./method.ts";

export const peerMethods = {
  /** This machine's key is made at the first call. */
  identity: { input: z.object({}), output: z.object({ key: peerKey, hostname: z.string() }) },
  /** Listens on exactly these addresses, and hangs up on any caller whose key is no longer `known`. */
  listen: {
    input: z.object({ addresses: z.array(z.string()), known: z.array(peerKey), discovery: z.boolean() }),
    output: z.array(listening),
  },
  /** Asks the local network for Roosts, on the record. */
  search: { input: z.object({}), output: z.array(sighting) },
  hangUp: { input: z.object({ key: peerKey }), output: z.null() },
  /** Nothing is sent until the other end has proved that it holds `key`. The answer comes as text, in any pieces. */
  call: {
    input: z.object({ addresses: z.array(z.string()), key: peerKey, verb: z.string(), body: z.string() }),
    chunk: z.string(),
  },
};
export type PeersCapability = Capability<typeof peerMethods>;
