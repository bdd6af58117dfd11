import type { ChatCompletion, ChatCompletionChunk, ChatUsage } from "../../../contracts/chat/openai.ts";
import type { Usage } from "../../../contracts/model-port.ts";
import { collectAnswer, textOf, toolCallsOf } from "../../../core/answer.ts";
import { newId } from "../../../core/ids.ts";
import type { ServerEvent } from "../../../platform/http/streams.ts";
import type { Generation } from "../generation.ts";

function envelope(model: string): Pick<ChatCompletion, "id" | "created" | "model"> {
  return { id: newId("chatcmpl-"), created: Math.floor(Date.now() / 1000), model };
}

function toChatUsage(usage: Usage): ChatUsage {
  return {
    prompt_tokens: usage.input_tokens,
    completion_tokens: usage.output_tokens,
    total_tokens: usage.input_tokens + usage.output_tokens,
    prompt_tokens_details: { cached_tokens: usage.cached_tokens },
    completion_tokens_details: { reasoning_tokens: usage.reasoning_tokens ?? 0 },
  };
}

export async function toCompletion({ model, chunks }: Generation): Promise<ChatCompletion> {
  const { parts, finish } = await collectAnswer(chunks);
  const calls = toolCallsOf(parts).map(({ id, name, arguments: text }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: text },
  }));
  const message = {
    role: "assistant" as const,
    content: textOf(parts) || (calls.length > 0 ? null : ""),
    refusal: null,
    reasoning_content: textOf(parts, "reasoning") || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  return {
    ...envelope(model),
    object: "chat.completion",
    choices: [{ index: 0, message, logprobs: null, finish_reason: finish.reason }],
    usage: toChatUsage(finish.usage),
  };
}

export async function* toChunks({ model, chunks }: Generation, includeUsage: boolean): AsyncGenerator<ServerEvent> {
  type Choice = ChatCompletionChunk["choices"][number];
  const base = { ...envelope(model), object: "chat.completion.chunk", ...(includeUsage && { usage: null }) } as const;
  const event = (delta: Choice["delta"], finishReason: string | null = null): { data: ChatCompletionChunk } => ({
    data: { ...base, choices: [{ index: 0, delta, logprobs: null, finish_reason: finishReason }] },
  });
  const callIds: string[] = [];

  yield event({ role: "assistant", content: "" });
  for await (const chunk of chunks) {
    switch (chunk.type) {
      case "text":
        yield event({ content: chunk.text });
        break;
      case "reasoning":
        if (chunk.text) yield event({ reasoning_content: chunk.text });
        break;
      case "tool_call_start": {
        const { id, name } = chunk;
        const index = callIds.push(id) - 1;
        yield event({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
        break;
      }
      case "tool_call_delta":
        yield event({
          tool_calls: [{ index: callIds.lastIndexOf(chunk.id), function: { arguments: chunk.arguments } }],
        });
        break;
      case "finish":
        yield event({}, chunk.reason);
        if (includeUsage) yield { data: { ...base, choices: [], usage: toChatUsage(chunk.usage) } };
    }
  }
  yield { data: "[DONE]" };
}
