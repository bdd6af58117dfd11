/** What OpenAI's APIs share among themselves. */
import { z } from "zod";
import { maybe, modelName, samplingFields, stopSequences } from "./fields.ts";

export const serviceFields = {
  service_tier: maybe(z.string()).describe("`priority` or `fast` asks a provider for its fast mode"),
  prompt_cache_key: maybe(z.string()),
  prompt_cache_retention: maybe(z.string()),
};
export type Service = z.infer<z.ZodObject<typeof serviceFields>>;

export const maxChoices = 16;

export const completionFields = {
  model: modelName,
  stream: maybe(z.boolean()),
  stream_options: maybe(z.object({ include_usage: maybe(z.boolean()) })),
  n: maybe(z.int().min(1).max(maxChoices)),
  max_tokens: maybe(z.union([z.int().positive(), z.literal(-1).transform(() => undefined)])).describe(
    "-1 is the same as none",
  ),
  stop: maybe(z.union([stopSequences.element, stopSequences])),
  logit_bias: maybe(z.record(z.string().regex(/^\d+$/), z.number().min(-100).max(100))),
  ...samplingFields,
};

export const completionUsage = z.object({
  prompt_tokens: z.int(),
  completion_tokens: z.int(),
  total_tokens: z.int(),
  prompt_tokens_details: z.object({ cached_tokens: z.int() }),
  completion_tokens_details: z.object({ reasoning_tokens: z.int() }),
});
export type CompletionUsage = z.infer<typeof completionUsage>;

export const envelope = { id: z.string(), created: z.int(), model: z.string() };

const tokens = z.array(z.int().nonnegative());

/** One or several inputs, each text or token ids. */
export function inputs(text: z.ZodString, most: number): z.ZodType<(string | number[])[], unknown> {
  return z
    .union([
      text,
      tokens.min(1),
      z
        .array(z.union([text, tokens.min(1)]))
        .min(1)
        .max(most),
    ])
    .transform((given) =>
      typeof given === "string" || typeof given[0] === "number" ? [given as string | number[]] : (given as string[]),
    );
}
