import type { TextCompletion, TextRequest } from "../../../contracts/chat/completions.ts";
import { maxChoices } from "../../../contracts/chat/openai-fields.ts";
import { invalidField } from "../../../contracts/errors.ts";
import type { TokenLogprob } from "../../../contracts/model-port.ts";
import { textOf } from "../../../core/answer.ts";
import type { Prompt } from "../generation.ts";
import { samplingOf, stopsOf } from "../translation/sampling.ts";
import { type Choices, collectChoices } from "./choices.ts";

type Choice = TextCompletion["choices"][number];

// The API's own default, which clients count on to end an answer that has no natural end.
const defaultMaxTokens = 16;

export function toRawPrompts(body: TextRequest): Prompt[] {
  const { prompt: prompts, n = 1, best_of = n, echo, suffix, logprobs } = body;
  if (prompts.length * n > maxChoices)
    throw invalidField("n", `A request makes at most ${maxChoices} choices over all its prompts.`);
  if (best_of !== n) throw invalidField("best_of", "Choices are not ranked. Ask for them all with n and logprobs.");
  if (echo && logprobs !== undefined)
    throw invalidField("echo", "A prompt has no log probabilities. Leave out echo or logprobs.");
  if (echo && prompts.some((prompt) => typeof prompt !== "string"))
    throw invalidField("echo", "Only a text prompt can be echoed.");
  return prompts.map((prompt) => ({
    messages: [],
    raw: { prompt, suffix: suffix || undefined },
    max_tokens: body.max_tokens ?? defaultMaxTokens,
    stop: stopsOf(body.stop),
    ...samplingOf(body),
    logit_bias: body.logit_bias,
    logprobs,
  }));
}

function promptText({ prompt, n = 1 }: TextRequest, index: number): string {
  const given = prompt[Math.floor(index / n)];
  return typeof given === "string" ? given : "";
}

function toLogprobs(entries: TokenLogprob[], offset: number): Choice["logprobs"] {
  let end = offset;
  return {
    tokens: entries.map(({ token }) => token),
    token_logprobs: entries.map(({ logprob }) => logprob),
    top_logprobs: entries.map((entry) =>
      Object.fromEntries([...entry.top_logprobs, entry].map(({ token, logprob }) => [token, logprob])),
    ),
    text_offset: entries.map(({ token }) => {
      end += token.length;
      return end - token.length;
    }),
  };
}

export async function toTextCompletion(choices: Choices, body: TextRequest): Promise<TextCompletion> {
  const answers = await collectChoices(choices);
  return {
    ...choices.envelope,
    object: "text_completion",
    choices: answers.map(({ parts, logprobs, finish }, index) => ({
      index,
      text: (body.echo ? promptText(body, index) : "") + textOf(parts),
      logprobs: body.logprobs === undefined ? null : toLogprobs(logprobs, promptText(body, index).length),
      finish_reason: finish.reason,
    })),
    usage: choices.usage(),
  };
}

export async function* toTextChanges({ count, chunks }: Choices, body: TextRequest): AsyncGenerator<Choice> {
  const change = (index: number, text: string): Choice => ({ index, text, logprobs: null, finish_reason: null });
  const offsets = Array.from({ length: count }, (_, index) => promptText(body, index).length);
  if (body.echo) for (const index of offsets.keys()) yield change(index, promptText(body, index));
  for await (const { index, chunk } of chunks) {
    if (chunk.type === "finish") yield { ...change(index, ""), finish_reason: chunk.reason };
    if (chunk.type !== "text") continue;
    const offset = offsets[index] ?? 0;
    offsets[index] = (chunk.logprobs ?? []).reduce((end, { token }) => end + token.length, offset);
    yield { ...change(index, chunk.text), logprobs: chunk.logprobs ? toLogprobs(chunk.logprobs, offset) : null };
  }
}
