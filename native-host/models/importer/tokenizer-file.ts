import { join } from "node:path";
import { z } from "zod";
import { readJson } from "./json-file.ts";

/** A normalizer, pre-tokenizer or post-processor of the `tokenizers` library. */
const stage = z.object({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
  use_regex: z.boolean().optional(),
  individual_digits: z.boolean().optional(),
  add_prefix_space: z.boolean().optional(),
  prepend_scheme: z.string().optional(),
  single: z.array(z.object({ SpecialToken: z.unknown().optional() })).optional(),
});
export type Stage = z.output<typeof stage>;

const stages = z
  .looseObject({ type: z.string() })
  .nullish()
  .transform((outer): unknown =>
    outer ? (outer.normalizers ?? outer.pretokenizers ?? outer.processors ?? [outer]) : [],
  )
  .pipe(z.array(stage));

export const addedToken = z.object({ content: z.string(), special: z.boolean().default(false) });

const tokenizerFile = z.object({
  added_tokens: z.array(addedToken.extend({ id: z.int().nonnegative() })).default([]),
  normalizer: stages,
  pre_tokenizer: stages,
  post_processor: stages,
  model: z.object({
    type: z.literal("BPE").optional(),
    byte_fallback: z.boolean().default(false),
    ignore_merges: z.boolean().optional(),
    vocab: z.record(z.string(), z.int().nonnegative()),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()]).transform((pair) => pair.join(" "))])),
  }),
});
export type TokenizerFile = z.output<typeof tokenizerFile>;

export function readTokenizerFile(folder: string): Promise<TokenizerFile> {
  return readJson(join(folder, "tokenizer.json"), tokenizerFile);
}
