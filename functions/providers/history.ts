/**
 * Makes any history valid for one protocol, whichever models wrote it. Each message is rewritten from what precedes
 * it alone, so a history that only grows still only grows, and stays cached.
 */
import type { AnswerPart, InputPart, ModelMessage, ModelRequest } from "../../contracts/model-port.ts";
import type { Exchange } from "./exchange.ts";

export interface HistoryRules {
  /** The keys of `provider_data` that this protocol wrote. */
  ownData: string[];
  takesUnsignedReasoning?: boolean;
  /** Call ids must be short, plain and never used twice. */
  strictIds?: boolean;
  /** Nothing may be blank, system text comes only first, and the user both begins and ends. */
  strictTurns?: boolean;
  textOnlyResults?: boolean;
  marksErrors?: boolean;
}

const says = (text: string, ...more: InputPart[]): ModelMessage => ({
  role: "user",
  parts: [{ type: "text", text }, ...more],
});

export function fitHistory(request: ModelRequest, rules: HistoryRules, exchange: Exchange): ModelMessage[] {
  if (!rules.marksErrors && request.messages.some((message) => message.role === "tool" && message.is_error)) {
    exchange.warn("is_error", "this protocol cannot mark a tool result as failed, so only its content was sent");
  }
  let messages = request.messages.flatMap((message) => withOwnData(message, rules, exchange));
  if (rules.strictIds) messages = withStrictIds(messages);
  if (rules.textOnlyResults) messages = messages.flatMap(withMediaApart);
  messages = withResultsFirst(messages);
  return rules.strictTurns ? withStrictTurns(messages, request.prefill, exchange) : messages;
}

function withOwnData(message: ModelMessage, rules: HistoryRules, exchange: Exchange): ModelMessage[] {
  if (message.role !== "assistant") return [message];
  const parts = message.parts.flatMap((part): AnswerPart[] => {
    if (part.type === "text") return [part];
    const own = Object.entries(part.provider_data ?? {}).filter(([name]) => rules.ownData.includes(name));
    if (own.length > 0) return [{ ...part, provider_data: Object.fromEntries(own) }];
    if (part.type === "tool_call") return [{ ...part, provider_data: undefined }];
    if (rules.takesUnsignedReasoning && !part.provider_data) return [part];
    exchange.warn("messages", `earlier reasoning that ${exchange.provider.id} cannot take back was left out`);
    return [];
  });
  return parts.length > 0 || message.parts.length === 0 ? [{ ...message, parts }] : [];
}

function withStrictIds(messages: ModelMessage[]): ModelMessage[] {
  const used = new Set<string>();
  const latest = new Map<string, string>();
  function rename(original: string): string {
    let id = original;
    for (let n = used.size; used.has(id) || !/^[\w-]{1,40}$/.test(id); n++) id = `call_roost_${n}`;
    used.add(id);
    latest.set(original, id);
    return id;
  }
  return messages.map((message) => {
    if (message.role === "tool") return { ...message, call_id: latest.get(message.call_id) ?? message.call_id };
    if (message.role !== "assistant") return message;
    const parts = message.parts.map((part) => (part.type === "tool_call" ? { ...part, id: rename(part.id) } : part));
    return { ...message, parts };
  });
}

function withMediaApart(message: ModelMessage): ModelMessage[] {
  if (message.role !== "tool") return [message];
  const media = message.parts.filter(({ type }) => type !== "text");
  if (media.length === 0) return [message];
  const text = message.parts.filter(({ type }) => type === "text");
  return [
    { ...message, parts: text.length > 0 ? text : [{ type: "text", text: "The result is attached below." }] },
    says(`Attached to the result of ${message.call_id}:`, ...media),
  ];
}

/** Every protocol wants a call's results straight after it, so whatever was said in between follows them. */
function withResultsFirst(messages: ModelMessage[]): ModelMessage[] {
  const turns: Record<"head" | "results" | "rest", ModelMessage[]>[] = [{ head: [], results: [], rest: [] }];
  for (const message of messages) {
    if (message.role === "assistant") turns.push({ head: [message], results: [], rest: [] });
    else turns.at(-1)?.[message.role === "tool" ? "results" : "rest"].push(message);
  }
  return turns.flatMap(({ head, results, rest }) => [...head, ...results, ...rest]);
}

function withStrictTurns(messages: ModelMessage[], prefill: boolean | undefined, exchange: Exchange): ModelMessage[] {
  const filled = messages.flatMap((message): ModelMessage[] => {
    if (message.role === "system") return message.text.trim() ? [message] : [];
    const parts = message.parts.filter((part) => part.type !== "text" || part.text.trim());
    return parts.length > 0 || message.role === "tool" ? [{ ...message, parts } as ModelMessage] : [];
  });
  const firstTurn = filled.findIndex(({ role }) => role !== "system");
  const system = firstTurn === -1 ? filled : filled.slice(0, firstTurn);
  const turns = filled
    .slice(system.length)
    .map((message) => (message.role === "system" ? says(`<system>\n${message.text}\n</system>`) : message));
  const opening = turns[0]?.role === "user" ? [] : [says("Begin.")];
  const closing = turns.at(-1)?.role === "assistant" && !prefill ? [says("Continue.")] : [];
  if (opening.length + closing.length > 0) {
    exchange.warn("messages", "this protocol begins and ends with the user, so a one-word user message was added");
  }
  return [...system, ...opening, ...turns, ...closing];
}
