import type { ChatCompletion, ChatCompletionChunk } from "../../../contracts/chat/openai.ts";
import { type Answer, textOf, toolCallsOf } from "../../../core/answer.ts";
import { type Choices, collectChoices } from "./choices.ts";

export async function toCompletion(choices: Choices, withLogprobs: boolean): Promise<ChatCompletion> {
  const answers = await collectChoices(choices);
  return {
    ...choices.envelope,
    object: "chat.completion",
    choices: answers.map((answer, index) => ({
      index,
      message: toMessage(answer),
      logprobs: withLogprobs ? { content: answer.logprobs, refusal: null } : null,
      finish_reason: answer.finish.reason,
    })),
    usage: choices.usage(),
  };
}

function toMessage({ parts }: Answer): ChatCompletion["choices"][number]["message"] {
  const calls = toolCallsOf(parts).map(({ id, name, arguments: text }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: text },
  }));
  return {
    role: "assistant",
    content: textOf(parts) || (calls.length > 0 ? null : ""),
    refusal: null,
    reasoning_content: textOf(parts, "reasoning") || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

type Change = ChatCompletionChunk["choices"][number];

export async function* toChanges({ count, chunks }: Choices): AsyncGenerator<Change> {
  const change = (index: number, delta: Change["delta"]): Change => ({
    index,
    delta,
    logprobs: null,
    finish_reason: null,
  });
  const callIds = Array.from({ length: count }, (): string[] => []);
  for (const index of callIds.keys()) yield change(index, { role: "assistant", content: "" });
  for await (const { index, chunk } of chunks) {
    const ids = callIds[index] ?? [];
    switch (chunk.type) {
      case "text": {
        const logprobs = chunk.logprobs ? { content: chunk.logprobs, refusal: null } : null;
        yield { ...change(index, { content: chunk.text }), logprobs };
        break;
      }
      case "reasoning":
        if (chunk.text) yield change(index, { reasoning_content: chunk.text });
        break;
      case "tool_call_start": {
        const { id, name } = chunk;
        const call = { index: ids.push(id) - 1, id, function: { name, arguments: "" } };
        yield change(index, { tool_calls: [{ ...call, type: "function" }] });
        break;
      }
      case "tool_call_delta":
        yield change(index, {
          tool_calls: [{ index: ids.lastIndexOf(chunk.id), function: { arguments: chunk.arguments } }],
        });
        break;
      case "finish":
        yield { ...change(index, {}), finish_reason: chunk.reason };
    }
  }
}
