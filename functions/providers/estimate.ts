import type { AnswerPart, InputPart, ModelRequest } from "../../contracts/model-port.ts";

const bytesPerToken = 4;
const tokensPerMessage = 4;
const tokensPerAttachment = 1000;

export function estimateText(text: string | number[]): number {
  return typeof text === "string" ? Math.ceil(new TextEncoder().encode(text).length / bytesPerToken) : text.length;
}

function estimatePart(part: InputPart | AnswerPart): number {
  if (part.type === "tool_call") return estimateText(part.name + part.arguments);
  return "text" in part ? estimateText(part.text) : tokensPerAttachment;
}

/** A rule of thumb, for a provider that does not count. */
export function estimatePrompt({ messages, tools = [], raw, response_format }: ModelRequest): number {
  const schemas = [...tools, ...(response_format?.schema ? [response_format.schema] : [])];
  return [
    ...messages.flatMap((message) =>
      message.role === "system" ? estimateText(message.text) : message.parts.map(estimatePart),
    ),
    ...schemas.map((schema) => estimateText(JSON.stringify(schema))),
    estimateText(raw?.prompt ?? "") + estimateText(raw?.suffix ?? ""),
  ].reduce((sum, tokens) => sum + tokens, messages.length * tokensPerMessage);
}
