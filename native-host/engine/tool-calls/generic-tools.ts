import { type Conversation, mergeRuns, type TemplateMessage, type TemplateTool } from "../prompt/conversation.ts";

/** Rewrites tools, calls and results as ordinary messages in the Hermes syntax, for a template with no known one. */
export function spellOutTools({ messages, tools }: Conversation): Conversation {
  if (tools.length === 0 && !messages.some((message) => message.tool_calls || message.role === "tool")) {
    return { messages, tools };
  }
  const plain = messages.map(spellOut);
  if (tools.length > 0) {
    plain.splice(plain[0]?.role === "system" ? 1 : 0, 0, { role: "system", content: instructions(tools) });
  }
  return { messages: mergeRuns(plain), tools: [] };
}

function instructions(tools: TemplateTool[]): string {
  return [
    "You can call these tools:",
    "<tools>",
    ...tools.map((tool) => JSON.stringify(tool.function)),
    "</tools>",
    "To call one, write its name and arguments as JSON between tool_call tags:",
    "<tool_call>",
    '{"name": <the tool\'s name>, "arguments": <a JSON object>}',
    "</tool_call>",
    // Small models that are told of the result's tag write their calls and answers inside it.
    "Once you have its result, or if you need no tool, answer in plain words.",
  ].join("\n");
}

function spellOut({ tool_calls = [], ...message }: TemplateMessage): TemplateMessage {
  if (message.role === "tool") {
    return { role: "user", content: `<tool_response>\n${message.content}\n</tool_response>` };
  }
  const calls = tool_calls.map(
    ({ function: call }) =>
      `<tool_call>\n{"name": ${JSON.stringify(call.name)}, "arguments": ${JSON.stringify(call.arguments)}}\n</tool_call>`,
  );
  return { ...message, content: [message.content, ...calls].filter(Boolean).join("\n") };
}
