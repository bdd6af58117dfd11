import type { OllamaChatAnswer, OllamaProgress, OllamaToolCall } from "../../../contracts/chat/ollama.ts";
import { Answer, collectAnswer, textOf, toolCallsOf } from "../../../core/answer.ts";
import type { Generation } from "../generation.ts";
import { argumentsObject } from "../translation/tools.ts";

/** When the request came, and when the model accepted it, in milliseconds. */
export interface Clock {
  asked: number;
  started: number;
}

export const nanoseconds = (ms: number): number => Math.round(ms * 1e6);

export function line(model: string, message: Partial<OllamaChatAnswer["message"]> = {}): OllamaChatAnswer {
  return {
    model,
    created_at: new Date().toISOString(),
    message: { role: "assistant", content: "", ...message },
    done: false,
  };
}

/** A call that was cut off has no object to send, and `done_reason` says so. */
function wholeCalls({ parts, finish }: Answer): OllamaToolCall[] | undefined {
  const calls = toolCallsOf(parts).flatMap((call, index) => {
    const { id, name } = call;
    const parsed = argumentsObject(call, finish.reason);
    return parsed ? [{ id, function: { index, name, arguments: parsed } }] : [];
  });
  return calls.length > 0 ? calls : undefined;
}

function ending({ finish: { reason, usage, timings } }: Answer, { asked, started }: Clock): Partial<OllamaProgress> {
  const now = Date.now();
  return {
    done: true,
    done_reason: reason === "tool_calls" ? "stop" : reason,
    total_duration: nanoseconds(now - asked),
    load_duration: timings ? nanoseconds(started - asked) : 0,
    prompt_eval_count: usage.input_tokens,
    prompt_eval_duration: nanoseconds(timings?.prefill_ms ?? started - asked),
    eval_count: usage.output_tokens,
    eval_duration: nanoseconds(timings?.decode_ms ?? now - started),
  };
}

export async function toWholeAnswer({ model, chunks }: Generation, clock: Clock): Promise<OllamaChatAnswer> {
  const answer = await collectAnswer(chunks);
  const { parts, logprobs } = answer;
  return {
    ...line(model, {
      content: textOf(parts),
      thinking: textOf(parts, "reasoning") || undefined,
      tool_calls: wholeCalls(answer),
    }),
    logprobs: logprobs.length > 0 ? logprobs : undefined,
    ...ending(answer, clock),
  };
}

export async function* toLines({ model, chunks }: Generation, clock: Clock): AsyncGenerator<OllamaChatAnswer> {
  const answer = new Answer();
  for await (const chunk of chunks) {
    answer.add(chunk);
    if (chunk.type === "text") yield { ...line(model, { content: chunk.text }), logprobs: chunk.logprobs };
    if (chunk.type === "reasoning" && chunk.text) yield line(model, { thinking: chunk.text });
  }
  const tool_calls = wholeCalls(answer);
  if (tool_calls) yield line(model, { tool_calls });
  yield { ...line(model), ...ending(answer, clock) };
}

export function asGenerated({
  message,
  ...rest
}: OllamaChatAnswer): OllamaProgress & { response: string; thinking?: string } {
  return { ...rest, response: message.content, thinking: message.thinking };
}
