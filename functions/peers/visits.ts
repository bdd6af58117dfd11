/** A peer's chat with one of this machine's agents, and what that agent may do in it. */
import { eq } from "drizzle-orm";
import { ownerAudience } from "../../contracts/audience.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { ModelChunk } from "../../contracts/model-port.ts";
import type { PeerInput } from "../../contracts/peer-calls.ts";
import { type Peer, peerLimits } from "../../contracts/peers.ts";
import type { TurnChoices, UserMessage } from "../../contracts/sessions.ts";
import { wrapperName } from "../../core/calls.ts";
import { sessionIdFor } from "../../core/ids.ts";
import { noRights, type Rights } from "../../core/policy.ts";
import { firstLine } from "../../core/session-state.ts";
import type { TurnSetup } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import type { SessionObject } from "../../platform/objects.ts";
import { requireAgent } from "../agents/index.ts";
import { busySessions, createSession, findSession } from "../sessions/index.ts";
import { followAnswer, lookBack } from "./follow.ts";
import { findPeer } from "./store.ts";
import { visitTable as visits } from "./tables.ts";

const chatOf = (
  peer: Peer,
  { agent_id, conversation }: Pick<PeerInput<"ask">, "agent_id" | "conversation">,
): Promise<string> => sessionIdFor(JSON.stringify([peer.id, agent_id, conversation]));

async function sentUnder(session: SessionObject, key: string): Promise<UserMessage | undefined> {
  const { messages } = await session.view(lookBack);
  return messages.filter((message) => message.role === "user").find(({ client_id }) => client_id === key);
}

/** Its chats that are not idle. */
async function atWork(platform: Platform, peer: Peer): Promise<(typeof visits.$inferSelect)[]> {
  const busy = new Set(await busySessions(platform));
  const all = await platform.database.select().from(visits).where(eq(visits.peer_id, peer.id));
  return all.filter(({ session_id }) => busy.has(session_id));
}

export async function* answerVisit(
  platform: Platform,
  peer: Peer,
  asked: PeerInput<"ask">,
  signal: AbortSignal,
): AsyncGenerator<ModelChunk> {
  const { agent_id, key, text, from } = asked;
  const { run, message, memory } = peer.grant;
  if (![...run, ...message].includes(agent_id))
    throw new RoostError("forbidden", "Its owner has not let this machine reach that agent.");
  const id = await chatOf(peer, asked);
  if ((await atWork(platform, peer)).filter(({ session_id }) => session_id !== id).length >= peerLimits.chatsAtWork) {
    throw new RoostError(
      "rate_limited",
      `${peerLimits.chatsAtWork} chats of this machine's are at work there. Let some end.`,
    );
  }
  await platform.database.insert(visits).values({ session_id: id, peer_id: peer.id, agent_id }).onConflictDoNothing();
  const { audience } = await createSession(platform, {
    id,
    agentId: agent_id,
    options: { title: `${peer.name}: ${firstLine(text)}` },
    origin: { source: "peer", audience: memory ? undefined : `person:${peer.id}` },
  });
  if (audience === ownerAudience && !memory)
    throw new RoostError("forbidden", "Its owner has closed this conversation. Begin a new chat.");
  const session = platform.session(id);
  const stamp = from && { address: `peer:${peer.name}`, ...from };
  // The caller's privacy filter may word a repeat otherwise, and the first stands.
  const sent =
    (await sentUnder(session, key)) ?? (await session.submit(key, text, "peer", { client_id: key, from: stamp }));
  yield* followAnswer(session, sent.id, run.includes(agent_id), signal);
}

export async function cancelVisit(platform: Platform, peer: Peer, asked: PeerInput<"cancel">): Promise<null> {
  const session = await findSession(platform, await chatOf(peer, asked));
  const message = session && (await sentUnder(session, asked.key));
  if (!message) return null;
  if (message.queued) await session.removeQueued(message.id);
  else if ((await session.chat()).turn?.id === message.id) await session.cancel();
  return null;
}

export async function stopVisits(platform: Platform, peer: Peer, keptAgents: string[]): Promise<void> {
  for (const { session_id, agent_id } of await atWork(platform, peer)) {
    if (!keptAgents.includes(agent_id)) await (await findSession(platform, session_id))?.cancel(true);
  }
}

async function visitorOf(platform: Platform, { session_id }: TurnChoices): Promise<Peer | undefined> {
  const visit = await platform.database
    .select()
    .from(visits)
    .where(eq(visits.session_id, session_id ?? ""))
    .get();
  const peer = visit && (await findPeer(platform, "id", visit.peer_id));
  return peer?.state === "ended" ? undefined : peer;
}

/** By name, since some tools that reach the owner or the world, such as `speak`, belong to no feature. */
const visitorTools = [
  ...["file_read", "file_search", "file_write", "file_edit", "file_history", "output_read"],
  ...["history_search", "todo", "complete", "capabilities_discover", "capabilities_load", wrapperName],
];

/** Asked before each tool runs, so what is revoked holds from the next call on. A fork is the owner's own chat. */
export async function visitRights(platform: Platform, choices: TurnChoices): Promise<Partial<Rights>> {
  if (choices.source !== "peer") return {};
  const peer = await visitorOf(platform, choices);
  if (!peer?.grant.run.includes(choices.agent_id)) return { features: noRights.features, sandboxOf: null };
  const { tools, files, edits, history } = (await requireAgent(platform, choices.agent_id)).features;
  return { features: { ...noRights.features, tools, files, edits, history }, only: visitorTools };
}

/** One that may only talk is told nothing of the agent's folder. */
export async function setUpVisit(
  platform: Platform,
  { choices, reminders, workingFolder }: TurnSetup,
  { features }: Rights,
): Promise<Partial<TurnSetup>> {
  if (choices.source !== "peer") return {};
  const peer = await visitorOf(platform, choices);
  if (!peer) throw new RoostError("forbidden", "This chat's peer has been revoked. Fork the chat to go on yourself.");
  const whose = peer.grant.memory ? "the owner's other machine" : "another person's machine, and not from the owner";
  const visitor = `Messages in this chat come from ${peer.name}, ${whose}. Your answer is sent there.`;
  return { workingFolder: features.tools ? workingFolder : null, reminders: { ...reminders, visitor } };
}

export async function forgetVisit({ database }: Platform, id: string): Promise<void> {
  await database.delete(visits).where(eq(visits.session_id, id));
}
