/** From the model port to the AI SDK's provider specification. */
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4TextPart,
  SharedV4ProviderOptions,
} from "@ai-sdk/provider";
import { RoostError } from "../../contracts/errors.ts";
import type { AnswerPart, InputPart, ModelMessage, ModelRequest } from "../../contracts/model-port.ts";

export function toCallOptions(request: ModelRequest): LanguageModelV4CallOptions {
  const { tool_choice: choice, response_format: format } = request;
  const toolNames = new Map<string, string>();
  return {
    prompt: request.messages.map((message) => toMessage(message, toolNames)),
    tools: request.tools?.map(({ parameters, ...tool }) => ({ type: "function", ...tool, inputSchema: parameters })),
    toolChoice: typeof choice === "object" ? { type: "tool", toolName: choice.name } : choice && { type: choice },
    responseFormat: format && { type: "json", name: format.name, schema: format.schema },
    maxOutputTokens: request.max_tokens,
    temperature: request.temperature,
    topP: request.top_p,
    seed: request.seed,
    stopSequences: request.stop,
    presencePenalty: request.presence_penalty,
    frequencyPenalty: request.frequency_penalty,
  };
}

function toMessage(message: ModelMessage, toolNames: Map<string, string>): LanguageModelV4Message {
  switch (message.role) {
    case "system":
      return { role: "system", content: message.text };
    case "user":
      return { role: "user", content: message.parts.map(toInput) };
    case "assistant":
      for (const part of message.parts) if (part.type === "tool_call") toolNames.set(part.id, part.name);
      return { role: "assistant", content: message.parts.map(toOutput) };
    case "tool": {
      const { call_id: toolCallId, parts, is_error } = message;
      const output = parts.every((part) => part.type === "text")
        ? ({ type: is_error ? "error-text" : "text", value: parts.map(({ text }) => text).join("\n") } as const)
        : ({ type: "content", value: parts.map(toInput) } as const);
      return {
        role: "tool",
        content: [{ type: "tool-result", toolCallId, toolName: toolNames.get(toolCallId) ?? "", output }],
      };
    }
  }
}

function toInput(part: InputPart): LanguageModelV4TextPart | LanguageModelV4FilePart {
  if (part.type === "text") return part;
  const [header, mediaType] = /^data:([^;,]+);base64,/.exec(part.url) ?? [];
  if (header && mediaType)
    return { type: "file", mediaType, data: { type: "data", data: part.url.slice(header.length) } };
  const url = URL.parse(part.url);
  if (!url) throw new RoostError("invalid_request", "An image must be a URL or a base64 data: URL.");
  return { type: "file", mediaType: "image/*", data: { type: "url", url } };
}

function toOutput(part: AnswerPart): Extract<LanguageModelV4Message, { role: "assistant" }>["content"][number] {
  if (part.type === "text") return part;
  const providerOptions = part.provider_data as SharedV4ProviderOptions | undefined;
  if (part.type === "reasoning") return { type: "reasoning", text: part.text, providerOptions };
  return {
    type: "tool-call",
    toolCallId: part.id,
    toolName: part.name,
    input: parseArguments(part.arguments),
    providerOptions,
  };
}

/** Providers refuse a history in which a call's arguments are not an object. The call's result says what was wrong. */
function parseArguments(text: string): object {
  try {
    const parsed: unknown = JSON.parse(text);
    return typeof parsed === "object" && parsed !== null && !Array.isArray(parsed) ? parsed : {};
  } catch {
    return {};
  }
}
