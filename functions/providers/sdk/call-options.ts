/** From the model port to the AI SDK's provider specification. */
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4TextPart,
  LanguageModelV4ToolResultPart,
  SharedV4ProviderOptions,
} from "@ai-sdk/provider";
import { lookup } from "mrmime";
import { RoostError } from "../../../contracts/errors.ts";
import type { AnswerPart, InputPart, ModelMessage, ModelRequest } from "../../../contracts/model-port.ts";

type Options = LanguageModelV4CallOptions;

/** The conversation, the tools and the format. */
export function toCallOptions(request: ModelRequest, history: ModelMessage[]): Options {
  const { tool_choice: choice, response_format: format } = request;
  return {
    prompt: toPrompt(history),
    tools: request.tools?.map(({ parameters, ...tool }) => ({ type: "function", ...tool, inputSchema: parameters })),
    toolChoice: typeof choice === "object" ? { type: "tool", toolName: choice.name } : choice && { type: choice },
    responseFormat: format && { type: "json", name: format.name, schema: format.schema },
  };
}

/** The AI SDK warns of each of these that a model does not take. */
export function toSampling(request: ModelRequest): Omit<Options, "prompt"> {
  return {
    maxOutputTokens: request.max_tokens,
    temperature: request.temperature,
    topP: request.top_p,
    topK: request.top_k,
    seed: request.seed,
    stopSequences: request.stop?.length ? request.stop : undefined,
    presencePenalty: request.presence_penalty,
    frequencyPenalty: request.frequency_penalty,
  };
}

function toPrompt(history: ModelMessage[]): LanguageModelV4Message[] {
  const prompt: LanguageModelV4Message[] = [];
  const toolNames = new Map<string, string>();
  for (const message of history) {
    const last = prompt.at(-1);
    if (message.role === "system") prompt.push({ role: "system", content: message.text });
    else if (message.role === "user") prompt.push({ role: "user", content: message.parts.map(toInput) });
    else if (message.role === "assistant") {
      for (const part of message.parts) if (part.type === "tool_call") toolNames.set(part.id, part.name);
      prompt.push({ role: "assistant", content: message.parts.map(toOutput) });
    } else {
      const result = toResult(message, toolNames.get(message.call_id) ?? "");
      // Google wants the results of parallel calls in one turn.
      if (last?.role === "tool") last.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    }
  }
  return prompt;
}

function toResult(message: Extract<ModelMessage, { role: "tool" }>, toolName: string): LanguageModelV4ToolResultPart {
  const { call_id: toolCallId, parts, is_error } = message;
  const output = parts.every((part) => part.type === "text")
    ? ({ type: is_error ? "error-text" : "text", value: parts.map(({ text }) => text).join("\n") } as const)
    : ({ type: "content", value: parts.map(toInput) } as const);
  return { type: "tool-result", toolCallId, toolName, output };
}

function toInput(part: InputPart): LanguageModelV4TextPart | LanguageModelV4FilePart {
  if (part.type === "text") return part;
  const filename = part.type === "file" ? part.name : undefined;
  const [header, declared] = /^data:([^;,]+)(?:;[^;,]*){0,4};base64,/.exec(part.url) ?? [];
  if (header && declared) {
    // Providers that read text take it under this one type.
    const mediaType = /^text\/|\/json$/.test(declared) ? "text/plain" : declared;
    return { type: "file", filename, mediaType, data: { type: "data", data: part.url.slice(header.length) } };
  }
  const url = URL.parse(part.url);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new RoostError("invalid_request", `Give each ${part.type} as an https: URL or a base64 data: URL.`);
  }
  const named = lookup(url.pathname);
  const mediaType = part.type === "file" ? "application/pdf" : named?.startsWith("image/") ? named : "image/jpeg";
  return { type: "file", filename, mediaType, data: { type: "url", url } };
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
