/** The call by which a machine learns whether it is paired, and what it may do there. */
import { eq } from "drizzle-orm";
import { toRoostError } from "../../contracts/errors.ts";
import { longestWaitMs, notPaired, type PeerChunk, type PeerInput } from "../../contracts/peer-calls.ts";
import type { Grant, Offer, Peer } from "../../contracts/peers.ts";
import type { Platform } from "../../platform/index.ts";
import { listAgents } from "../agents/index.ts";
import { askPeer } from "./call.ts";
import { readSelf } from "./self.ts";
import { findPeer, listPeers, updatePeer } from "./store.ts";
import { peerTable } from "./tables.ts";

const freshMs = 60_000;

/** A failure is stored with the peer, and not thrown. */
export async function greet(
  platform: Platform,
  peer: Peer,
  { wait = false, signal }: { wait?: boolean; signal?: AbortSignal } = {},
): Promise<Peer> {
  const input = { wait, addresses: (await readSelf(platform)).listen };
  const change = await askPeer(platform, peer, "hello", input, { attribution: { purpose: "peer" }, signal }).then(
    ({ paired, offer }) => ({
      offer,
      error: null,
      seen_at: new Date().toISOString(),
      ...(paired && peer.state === "asked" && { state: "paired" as const }),
    }),
    (thrown: unknown) => ({ error: toRoostError(thrown).message }),
  );
  await updatePeer(platform, peer, change);
  return (await findPeer(platform, "id", peer.id)) ?? peer;
}

/** When each was last greeted for a listing. A peer that is off is not called at every one. */
const greeted = new Map<string, number>();

/** As last heard. Those that have not been heard lately are called meanwhile, so that nobody waits for one that is off. */
export async function pairedPeers(platform: Platform): Promise<Peer[]> {
  const paired = await listPeers(platform, eq(peerTable.state, "paired"));
  for (const peer of paired) {
    const last = Math.max(greeted.get(peer.id) ?? 0, Date.parse(peer.seen_at ?? "") || 0);
    if (!peer.addresses[0] || Date.now() - last < freshMs) continue;
    greeted.set(peer.id, Date.now());
    platform.waitUntil(greet(platform, peer));
  }
  return paired;
}

async function offerFor(platform: Platform, { models, run, message }: Grant): Promise<Offer> {
  const { host } = platform;
  const local = models ? await host.models.list({}) : [];
  const agents = (await listAgents(platform)).filter(({ id }) => run.includes(id) || message.includes(id));
  return {
    models: await Promise.all(
      local.map(async ({ id, kind, calls_tools: tools }) => ({
        id,
        kind,
        tools,
        window: await host.engine.window({ model: id }).catch(() => null),
      })),
    ),
    agents: agents.map(({ id, name, description }) => ({
      id,
      name,
      description: description ?? "",
      may: run.includes(id) ? "run" : "message",
    })),
  };
}

export async function hearGreeting(
  platform: Platform,
  caller: Peer,
  { wait, addresses }: PeerInput<"hello">,
  signal: AbortSignal,
): Promise<PeerChunk<"hello">> {
  // An address that the owner has given stands.
  await updatePeer(platform, caller, { seen_at: new Date().toISOString(), ...(!caller.addresses[0] && { addresses }) });
  let peer: Peer | undefined = caller;
  for (const until = Date.now() + longestWaitMs; wait && peer?.state === "asking" && Date.now() < until; ) {
    await scheduler.wait(300, { signal });
    peer = await findPeer(platform, "id", caller.id);
  }
  if (!peer) throw notPaired();
  const paired = peer.state !== "asking";
  return { paired, offer: paired ? await offerFor(platform, peer.grant) : { models: [], agents: [] } };
}
