/** From the AI SDK's stream parts to the model port's chunks. */
import type { LanguageModelV4FinishReason, LanguageModelV4StreamPart, SharedV4Warning } from "@ai-sdk/provider";
import type { FinishReason, ModelChunk } from "../../contracts/model-port.ts";

export async function* toChunks(parts: AsyncIterable<LanguageModelV4StreamPart>): AsyncGenerator<ModelChunk> {
  const calls = new Map<string, { hasArguments: boolean }>();
  for await (const part of parts) {
    switch (part.type) {
      case "stream-start":
        yield { type: "start", warnings: part.warnings.map(describeWarning) };
        break;
      case "text-delta":
        yield { type: "text", text: part.delta };
        break;
      case "reasoning-delta":
        yield { type: "reasoning", text: part.delta };
        break;
      case "tool-input-start":
        calls.set(part.id, { hasArguments: false });
        yield { type: "tool_call_start", id: part.id, name: part.toolName };
        break;
      case "tool-input-delta":
        if (!part.delta) break;
        calls.set(part.id, { hasArguments: true });
        yield { type: "tool_call_delta", id: part.id, arguments: part.delta };
        break;
      case "tool-call": {
        const id = part.toolCallId;
        if (!calls.has(id)) yield { type: "tool_call_start", id, name: part.toolName };
        if (!calls.get(id)?.hasArguments) yield { type: "tool_call_delta", id, arguments: part.input || "{}" };
        calls.set(id, { hasArguments: true });
        break;
      }
      case "finish": {
        const { inputTokens, outputTokens } = part.usage;
        const usage = {
          input_tokens: inputTokens.total ?? 0,
          cached_tokens: inputTokens.cacheRead ?? 0,
          output_tokens: outputTokens.total ?? 0,
          reasoning_tokens: outputTokens.reasoning,
        };
        yield { type: "finish", reason: toFinishReason(part.finishReason, calls.size > 0), usage };
        return;
      }
      case "error":
        throw part.error;
    }
  }
  throw new Error("The answer ended before it was complete");
}

function toFinishReason({ unified, raw }: LanguageModelV4FinishReason, calledTools: boolean): FinishReason {
  if (unified === "error" || unified === "interrupted") throw new Error(`The answer broke off (${raw ?? unified})`);
  if (unified === "length") return "length";
  if (unified === "content-filter") return "content_filter";
  return calledTools ? "tool_calls" : "stop";
}

function describeWarning(warning: SharedV4Warning): string {
  return "feature" in warning
    ? `${warning.feature}: ${warning.details ?? "not supported by this provider"}`
    : warning.message;
}
