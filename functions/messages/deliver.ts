/** The one way in which an agent's message reaches another. An address is `scheme:rest`. */
import { type AgentStamp, mostHops } from "../../contracts/agent-messages.ts";
import { defaultAgentId } from "../../contracts/agents.ts";
import { RoostError } from "../../contracts/errors.ts";
import { sessionIdFor } from "../../core/ids.ts";
import type { Chat } from "../../core/session-state.ts";
import type { Platform } from "../../platform/index.ts";
import { createSession, requireSessionWithAgent } from "../sessions/index.ts";
import { findMember } from "../teams/index.ts";

export interface AgentMessage {
  /** A repeated key delivers nothing more. */
  key: string;
  from: AgentStamp;
  text: string;
}

type Carrier = (platform: Platform, rest: string, message: AgentMessage) => Promise<unknown>;

const submit: Carrier = (platform, chat, { key, from, text }) =>
  platform.session(chat).submit(`agent ${key}`, text, "agent", { from });

const toMember: Carrier = async (platform, rest, message) => {
  const [team = "", member = ""] = rest.split("/", 2);
  return submit(platform, await findMember(platform, team, member), message);
};

const toChat: Carrier = async (platform, id, message) => {
  const { team } = (await (await requireSessionWithAgent(platform, id)).chat()).origin;
  // Its team decides whether a member can be spoken to.
  return team ? toMember(platform, `${team.id}/${team.member}`, message) : submit(platform, id, message);
};

/** A chat here whose back end is the peer's agent. Its turns carry the messages there, in order and each once. */
const toPeer: Carrier = async (platform, rest, message) => {
  const backend = `peer:${rest}`;
  await platform.backends.check(backend);
  const id = await sessionIdFor(`${message.from.address} ${backend}`);
  const options = { backend, title: `${message.from.name} to ${rest}`.slice(0, 200), memory: false };
  await createSession(platform, { id, agentId: defaultAgentId, options, origin: { source: "agent" } });
  return submit(platform, id, message);
};

const carriers = new Map([
  ["peer", toPeer],
  ["chat", toChat],
  ["team", toMember],
]);

export const addressOf = ({ id, origin: { team } }: Chat): string =>
  team ? `team:${team.id}/${team.member}` : `chat:${id}`;

/** The message is on disk when this resolves. */
export async function deliver(platform: Platform, to: string, message: AgentMessage): Promise<void> {
  if (message.from.hops > mostHops) {
    const why = `Agents have passed this on ${mostHops} times, which is the most.`;
    throw new RoostError("rate_limited", `Not sent. ${why} Say it in your answer instead.`);
  }
  const [, scheme = "", rest = ""] = /^(\w+):(.+)$/.exec(to) ?? [];
  const carrier = carriers.get(scheme);
  if (!carrier)
    throw new RoostError("invalid_request", `"${to}" is no address. Write chat:ID, team:ID/MEMBER or peer:NAME/AGENT.`);
  await carrier(platform, rest, message);
}
