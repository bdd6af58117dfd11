/** A conversation in the shape that Hugging Face chat templates read. */
import type { AnswerPart, InputPart, ModelMessage, ToolSpec } from "../../../contracts/model-port.ts";

export type TemplateCall = { id: string; type: "function"; function: { name: string; arguments: unknown } };
export type TemplateTool = { type: "function"; function: Omit<ToolSpec, "strict"> };
export type TemplateMessage = {
  role: ModelMessage["role"];
  content: string;
  reasoning_content?: string;
  thinking?: string;
  tool_calls?: TemplateCall[];
  tool_call_id?: string;
  name?: string;
};
export type Conversation = { messages: TemplateMessage[]; tools: TemplateTool[] };

/** Every string in the result, keys included, has been through `quote`. */
export function toConversation(
  messages: ModelMessage[],
  tools: ToolSpec[],
  quote: (text: string) => string,
): Conversation {
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.parts : []));
  const toolNames = new Map(calls.filter((part) => part.type === "tool_call").map(({ id, name }) => [id, name]));
  const conversation: Conversation = {
    messages: messages.map((message) => toTemplateMessage(message, toolNames)),
    tools: tools.map(({ name, description = "", parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
  };
  return mapStrings(conversation, quote) as Conversation;
}

/** Joins each run of messages from one speaker. */
export function mergeRuns(messages: TemplateMessage[]): TemplateMessage[] {
  const merged: TemplateMessage[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (last?.role === message.role && last.role !== "tool" && !last.tool_calls) {
      merged[merged.length - 1] = { ...message, content: `${last.content}\n\n${message.content}` };
    } else merged.push(message);
  }
  return merged;
}

function toTemplateMessage(message: ModelMessage, toolNames: Map<string, string>): TemplateMessage {
  if (message.role === "system") return { role: "system", content: message.text };
  if (message.role === "user") return { role: "user", content: textOf(message.parts, "text", "\n") };
  if (message.role === "tool") {
    const name = toolNames.get(message.call_id) ?? "";
    return { role: "tool", tool_call_id: message.call_id, name, content: textOf(message.parts, "text", "\n") };
  }
  const reasoning = textOf(message.parts, "reasoning", "");
  const calls = message.parts
    .filter((part) => part.type === "tool_call")
    .map(
      ({ id, name, arguments: text }): TemplateCall => ({
        id,
        type: "function",
        function: { name, arguments: parseArguments(text) },
      }),
    );
  const content = textOf(message.parts, "text", "");
  // Templates test whether these keys are there, not whether they are empty.
  return {
    role: "assistant",
    content,
    ...(reasoning && { reasoning_content: reasoning }),
    // gpt-oss reads this one, and refuses it beside both text and a call.
    ...(reasoning && !(content && calls.length > 0) && { thinking: reasoning }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

export function textOf(parts: (InputPart | AnswerPart)[], type: "text" | "reasoning", separator: string): string {
  return parts.flatMap((part) => (part.type === type ? [part.text] : [])).join(separator);
}

/** A malformed call stays in the history as it was written, beside the error that it earned. */
function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    return text;
  }
}

export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)]));
}
