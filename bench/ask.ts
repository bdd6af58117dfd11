import type { ChatCompletionCreateParams, ChatCompletionMessageParam } from "openai/resources";
import type { Server } from "./servers/server.ts";

export type Message = ChatCompletionMessageParam;
export const system = (content: string): Message => ({ role: "system", content });
export const user = (content: string): Message => ({ role: "user", content });
export const assistant = (content: string): Message => ({ role: "assistant", content });

export interface Answer {
  text: string;
  sentAt: number;
  firstAt: number;
  endedAt: number;
  promptTokens: number;
  outputTokens: number;
}

/** One greedy, streamed answer, and when each part of it came. */
export async function ask(
  server: Server,
  messages: Message[],
  limit: number,
  schema?: Record<string, unknown>,
): Promise<Answer> {
  const format: ChatCompletionCreateParams["response_format"] = schema && {
    type: "json_schema",
    json_schema: { name: "answer", schema },
  };
  const sentAt = performance.now();
  const stream = await server.client.chat.completions.create({
    model: server.launch.model,
    messages,
    response_format: format,
    temperature: 0,
    max_tokens: limit,
    stream: true,
    stream_options: { include_usage: true },
  });
  let [text, firstAt] = ["", 0];
  for await (const { choices, usage } of stream) {
    // A first delta may carry only the role, and a reasoning model's first token is not `content`.
    const { role: _role, ...delta } = choices[0]?.delta ?? {};
    if (Object.values(delta).some(Boolean)) firstAt ||= performance.now();
    text += choices[0]?.delta.content ?? "";
    if (!usage) continue;
    const endedAt = performance.now();
    return {
      text,
      sentAt,
      firstAt: firstAt || endedAt,
      endedAt,
      promptTokens: usage.prompt_tokens,
      outputTokens: usage.completion_tokens,
    };
  }
  throw new Error(`${server.launch.name} ended an answer without its usage.`);
}

export const firstTokenMs = ({ sentAt, firstAt }: Answer): number => firstAt - sentAt;

/** Tokens a second after the first. */
export const decodeSpeed = ({ outputTokens, firstAt, endedAt }: Answer): number =>
  (1000 * (outputTokens - 1)) / (endedAt - firstAt);

/** Tokens a second from the first request to the last end. Servers order prompts differently, so those count too. */
export function throughput(answers: Answer[]): number {
  const tokens = answers.reduce((sum, { outputTokens }) => sum + outputTokens, 0);
  const began = Math.min(...answers.map(({ sentAt }) => sentAt));
  return (1000 * tokens) / (Math.max(...answers.map(({ endedAt }) => endedAt)) - began);
}
