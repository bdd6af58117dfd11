import type { AnthropicAnswer, AnthropicEvent, OutputBlock } from "../../../contracts/chat/anthropic.ts";
import type { AnswerPart, FinishChunk, ProviderData, Usage } from "../../../contracts/model-port.ts";
import { collectAnswer } from "../../../core/answer.ts";
import { newId } from "../../../core/ids.ts";
import type { Generation } from "../generation.ts";
import { toBlocks } from "../translation/blocks.ts";
import { seal } from "../translation/sealed-data.ts";
import { argumentsObject } from "../translation/tools.ts";

const stopReasons = { stop: "end_turn", length: "max_tokens", tool_calls: "tool_use", content_filter: "refusal" };

function toEnding({ reason, stop_sequence }: FinishChunk): Pick<AnthropicAnswer, "stop_reason" | "stop_sequence"> {
  return reason === "stop" && stop_sequence !== undefined
    ? { stop_reason: "stop_sequence", stop_sequence }
    : { stop_reason: stopReasons[reason], stop_sequence: null };
}

function toUsage({
  input_tokens,
  cached_tokens,
  cache_write_tokens = 0,
  output_tokens,
}: Usage): AnthropicAnswer["usage"] {
  return {
    input_tokens: input_tokens - cached_tokens - cache_write_tokens,
    cache_read_input_tokens: cached_tokens,
    cache_creation_input_tokens: cache_write_tokens,
    output_tokens,
  };
}

function opening({ model, inputTokens = 0 }: Generation): AnthropicAnswer {
  const usage = toUsage({ input_tokens: inputTokens, cached_tokens: 0, output_tokens: 0 });
  const ending = { stop_reason: null, stop_sequence: null };
  return { id: newId("msg_"), type: "message", role: "assistant", model, content: [], ...ending, usage };
}

/** Anthropic's own signature is passed as it is, so that the chat can go on at Anthropic too. */
function signatureOf(data: ProviderData): string {
  const signature = data?.anthropic?.signature;
  return typeof signature === "string" ? signature : seal(data);
}

function emptyBlock(part: AnswerPart): OutputBlock {
  if (part.type === "text") return { type: "text", text: "" };
  if (part.type === "tool_call") {
    return { type: "tool_use", id: part.id, name: part.name, input: {} };
  }
  const data = part.provider_data?.anthropic?.redactedData;
  return typeof data === "string"
    ? { type: "redacted_thinking", data }
    : { type: "thinking", thinking: "", signature: "" };
}

function wholeBlock(part: AnswerPart, { reason }: FinishChunk): OutputBlock {
  const block = emptyBlock(part);
  if (part.type === "tool_call") return Object.assign(block, { input: argumentsObject(part, reason) ?? {} });
  if (part.type === "text") return Object.assign(block, { text: part.text });
  return block.type === "thinking"
    ? { ...block, thinking: part.text, signature: signatureOf(part.provider_data) }
    : block;
}

export async function toAnswer(generation: Generation): Promise<AnthropicAnswer> {
  const { parts, finish } = await collectAnswer(generation.chunks);
  const content = parts.map((part) => wholeBlock(part, finish));
  return { ...opening(generation), content, ...toEnding(finish), usage: toUsage(finish.usage) };
}

export async function* toEvents(generation: Generation): AsyncGenerator<AnthropicEvent> {
  yield { type: "message_start", message: opening(generation) };
  for await (const event of toBlocks(generation.chunks)) {
    if (event.type === "finish") {
      yield { type: "message_delta", delta: toEnding(event), usage: toUsage(event.usage) };
      yield { type: "message_stop" };
      continue;
    }
    const { index, part } = event;
    if (event.type === "open") yield { type: "content_block_start", index, content_block: emptyBlock(part) };
    else if (event.type === "delta") {
      const { text } = event;
      const deltas = {
        text: { type: "text_delta", text },
        reasoning: { type: "thinking_delta", thinking: text },
        tool_call: { type: "input_json_delta", partial_json: text },
      } as const;
      yield { type: "content_block_delta", index, delta: deltas[part.type] };
    } else {
      if (part.type === "reasoning" && emptyBlock(part).type === "thinking") {
        const signature = signatureOf(part.provider_data);
        yield { type: "content_block_delta", index, delta: { type: "signature_delta", signature } };
      }
      yield { type: "content_block_stop", index };
    }
  }
}
