/** From the AI SDK's stream parts to the model port's chunks. */
import type { LanguageModelV4FinishReason, LanguageModelV4StreamPart, SharedV4Warning } from "@ai-sdk/provider";
import type {
  FinishChunk,
  FinishReason,
  ModelChunk,
  ProviderData,
  TokenLogprob,
} from "../../../contracts/model-port.ts";
import { OutOfProtocol } from "../exchange.ts";

/** What the AI SDK leaves out of an event. It hands over each raw event just before the parts that it makes of it. */
export interface Extras {
  logprobs?: TokenLogprob[];
  reasoning?: string;
  /** All that the open block of reasoning has to give back so far. */
  reasoningData?: ProviderData;
  /** For the calls that this event begins, in order. */
  callData?: ProviderData[];
}

export type ReadExtras = (event: unknown, heldReasoningData: ProviderData) => Extras;

export async function* toChunks(
  parts: AsyncIterable<LanguageModelV4StreamPart>,
  readExtras?: ReadExtras,
): AsyncGenerator<ModelChunk> {
  const calls = new Map<string, { hasArguments: boolean }>();
  /** Undefined until an event has come. */
  let extras: Extras | undefined;
  let logprobs: TokenLogprob[] = [];
  let reasoningData: ProviderData;

  function* closeReasoning(): Generator<ModelChunk> {
    if (reasoningData) yield { type: "reasoning", text: "", provider_data: reasoningData };
    reasoningData = undefined;
  }
  function* startCall(id: string, name: string, data: ProviderData): Generator<ModelChunk> {
    yield* closeReasoning();
    calls.set(id, { hasArguments: false });
    yield { type: "tool_call_start", id, name, provider_data: extras?.callData?.shift() ?? data };
  }

  for await (const part of parts) {
    switch (part.type) {
      case "stream-start":
        yield { type: "start", warnings: part.warnings.map(describeWarning) };
        break;
      case "raw":
        extras = readExtras?.(part.rawValue, reasoningData) ?? {};
        // A token that is only part of a character has no text yet, so its figures wait for the next.
        logprobs.push(...(extras.logprobs ?? []));
        reasoningData = extras.reasoningData ?? reasoningData;
        if (extras.reasoning) yield { type: "reasoning", text: extras.reasoning };
        break;
      case "text-delta":
        if (!part.delta) break;
        yield* closeReasoning();
        yield { type: "text", text: part.delta, logprobs: logprobs.length > 0 ? logprobs : undefined };
        logprobs = [];
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        reasoningData = part.providerMetadata ?? reasoningData;
        if (part.type === "reasoning-end") yield* closeReasoning();
        if (part.type !== "reasoning-delta" || !part.delta) break;
        logprobs = [];
        yield { type: "reasoning", text: part.delta };
        break;
      case "tool-input-start":
        yield* startCall(part.id, part.toolName, part.providerMetadata);
        break;
      case "tool-input-delta":
        if (!part.delta) break;
        calls.set(part.id, { hasArguments: true });
        yield { type: "tool_call_delta", id: part.id, arguments: part.delta };
        break;
      case "tool-call": {
        const id = part.toolCallId;
        if (!calls.has(id)) yield* startCall(id, part.toolName, part.providerMetadata);
        if (!calls.get(id)?.hasArguments) yield { type: "tool_call_delta", id, arguments: part.input || "{}" };
        calls.set(id, { hasArguments: true });
        break;
      }
      case "finish": {
        if (!extras) throw new OutOfProtocol();
        const finish = toFinish(part, calls.size > 0);
        yield* closeReasoning();
        yield finish;
        return;
      }
      case "error":
        throw extras ? part.error : new OutOfProtocol();
    }
  }
  throw extras ? cutShort() : new OutOfProtocol();
}

export const cutShort = (): Error => new Error("The answer ended before it was complete");

function toFinish(part: Extract<LanguageModelV4StreamPart, { type: "finish" }>, calledTools: boolean): FinishChunk {
  const { inputTokens, outputTokens } = part.usage;
  const stop = part.providerMetadata?.anthropic?.stopSequence;
  return {
    type: "finish",
    reason: toFinishReason(part.finishReason, calledTools),
    stop_sequence: typeof stop === "string" ? stop : undefined,
    usage: {
      input_tokens: inputTokens.total ?? 0,
      cached_tokens: inputTokens.cacheRead ?? 0,
      cache_write_tokens: inputTokens.cacheWrite,
      output_tokens: outputTokens.total ?? 0,
      reasoning_tokens: outputTokens.reasoning,
    },
  };
}

function toFinishReason({ unified, raw }: LanguageModelV4FinishReason, calledTools: boolean): FinishReason {
  if (unified === "other" && raw === undefined) throw cutShort();
  if (unified === "error" || unified === "interrupted") throw new Error(`The answer broke off (${raw ?? unified})`);
  if (unified === "length") return "length";
  if (unified === "content-filter") return "content_filter";
  return calledTools ? "tool_calls" : "stop";
}

const fieldByFeature: Record<string, string> = {
  maxOutputTokens: "max_tokens",
  stopSequences: "stop",
  serviceTier: "fast",
  promptCacheRetention: "cache.long",
  "providerOptions.anthropic.thinking": "reasoning",
  "providerOptions.anthropic.effort": "reasoning",
};

/** In the port's names, which are also the ones that clients send. */
export function describeWarning(warning: SharedV4Warning): string {
  if (!("feature" in warning)) return warning.message;
  const field = fieldByFeature[warning.feature] ?? warning.feature.replace(/[A-Z]/g, (cap) => `_${cap.toLowerCase()}`);
  return `${field}: ${warning.details ?? "this model does not take it, so it was ignored"}`;
}
