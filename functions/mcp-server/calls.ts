/** An outside call is a message in a chat, so it has that chat's policy, approvals, log and recovery. */
import { z } from "zod";
import { parseInput, RoostError, toRoostError } from "../../contracts/errors.ts";
import type { CallResult, ListedTool } from "../../contracts/mcp-server.ts";
import { type MessageExtras, messageText } from "../../contracts/sessions.ts";
import { digest, newId, sessionIdFor } from "../../core/ids.ts";
import { firstLine } from "../../core/session-state.ts";
import { specOf, type Tool } from "../../core/tool.ts";
import { type Call, callerName } from "../../platform/http/endpoint.ts";
import { createSession } from "../sessions/index.ts";
import type { Offer } from "./exposure.ts";
import { resultOf, type Wait } from "./tickets.ts";

/** Calls share a few chats a day. One that waits for the owner holds up only its own. */
const lanes = 8;

export interface OutsideCall {
  name: string;
  arguments: Record<string, unknown>;
  /** Makes a repeat harmless. */
  key?: string;
}

type Asker = Pick<Call, "platform" | "caller">;

const askAgent = ({ agents }: Offer) => ({
  name: "ask_agent",
  description: [
    "Give one of the owner's Roost agents a question or a job. It has its own memory and tools.",
    ...agents.map(({ name, description }) => `- ${name}${description && `: ${description}`}`),
  ].join("\n"),
  input: z.object({
    message: messageText,
    agent: z.enum(agents.map(({ name }) => name)).optional(),
    conversation: z.string().min(1).max(200).optional().describe("Any name. Messages under the same one share a chat"),
  }),
});

const getResult = {
  name: "get_result",
  description: "Wait for a call that answered with a ticket.",
  input: z.object({ ticket: z.string().max(200) }),
};

export function listTools(offer: Offer): ListedTool[] {
  const tools: Pick<Tool<never>, "name" | "description" | "input">[] = [
    ...offer.tools,
    ...(offer.agents[0] ? [askAgent(offer)] : []),
  ];
  return (tools[0] ? [...tools, getResult] : []).map(specOf).map(({ name, description = "", parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: "object" },
  }));
}

const chatId = ({ caller }: Asker, ...place: unknown[]): Promise<string> =>
  sessionIdFor(JSON.stringify(["mcp", callerName(caller), ...place]));

/** So that the owner knows who asks for an approval. */
const fromWhom = ({ caller }: Asker): string => (caller.kind === "key" ? ` from ${caller.name}` : "");

/** Resolves with the ticket. */
async function deliver(
  { platform }: Asker,
  chat: Omit<Parameters<typeof createSession>[1], "origin">,
  key: string,
  text: string,
  extras?: MessageExtras,
): Promise<string> {
  await createSession(platform, { ...chat, origin: { source: "mcp" } });
  return `${chat.id}/${(await platform.session(chat.id).submit(await digest(key), text, "mcp", extras)).id}`;
}

async function startAsking(asker: Asker, offer: Offer, { arguments: given, key = newId("") }: OutsideCall) {
  const { message, agent, conversation } = parseInput(askAgent(offer).input, given);
  const agentId = offer.agents.find(({ name }) => name === (agent ?? name))?.id ?? "";
  const id = await chatId(asker, agentId, ...(conversation ? ["named", conversation] : ["keyed", key]));
  return deliver(
    asker,
    { id, agentId, options: { title: `Over MCP${fromWhom(asker)}: ${firstLine(message)}` } },
    key,
    message,
  );
}

async function startTool(asker: Asker, { agentId }: Offer, { name, arguments: given, key }: OutsideCall) {
  const call = { name, arguments: JSON.stringify(given) };
  const text = parseInput(messageText, `${name} ${call.arguments}`);
  const deliverTo = async (...place: unknown[]): Promise<string> => {
    const chat = {
      id: await chatId(asker, agentId, ...place),
      agentId,
      options: { title: `Calls over MCP${fromWhom(asker)}` },
    };
    return deliver(asker, chat, key ?? newId(""), text, { call });
  };
  if (key) return deliverTo("keyed", key);
  const day = new Date().toISOString().slice(0, 10);
  for (let lane = 0; lane < lanes; lane++) {
    try {
      return await deliverTo("lane", day, lane);
    } catch (thrown) {
      // The chat itself says whether it is free, so that calls which arrive together do not take the same one.
      if (toRoostError(thrown).code !== "rate_limited") throw thrown;
    }
  }
  throw new RoostError(
    "rate_limited",
    `${lanes} calls are running or wait for the owner. Try again when one has ended.`,
  );
}

/** Only an unknown tool is thrown. Any other failure is a result, which the caller's model can act on. */
export async function callTool(asker: Asker, offer: Offer, call: OutsideCall, wait: Wait): Promise<CallResult> {
  const { platform } = asker;
  const offered = listTools(offer).map(({ name }) => name);
  if (!offered.includes(call.name)) {
    throw new RoostError(
      "not_found",
      `Roost does not offer "${call.name}". It offers: ${offered.join(", ") || "nothing"}. The owner chooses with \`roost mcp expose\`.`,
    );
  }
  try {
    if (call.name === getResult.name)
      return await resultOf(platform, parseInput(getResult.input, call.arguments).ticket, wait);
    const start = call.name === "ask_agent" ? startAsking : startTool;
    return await resultOf(platform, await start(asker, offer, call), wait);
  } catch (thrown) {
    const { code, message } = toRoostError(thrown);
    if (code === "internal") throw thrown;
    return { content: [{ type: "text", text: message }], isError: true };
  }
}
