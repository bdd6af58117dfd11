import { join } from "node:path";
import { z } from "zod";
import { field, type Metadata } from "../gguf/write.ts";
import { readJson } from "./json-file.ts";
import { cannotImport } from "./model-config.ts";
import { tokenType } from "./vocabulary.ts";

const anyTokenizer = z.object({ model: z.object({ type: z.string().default("WordPiece") }) });
const wordPieceFile = z.object({
  normalizer: z.object({
    type: z.literal("BertNormalizer"),
    lowercase: z.boolean(),
    strip_accents: z.boolean().nullish(),
  }),
  model: z.object({ continuing_subword_prefix: z.literal("##"), vocab: z.record(z.string(), z.int().nonnegative()) }),
});

// "seperator" is GGUF's spelling.
const specialTokens = {
  bos: "[CLS]",
  seperator: "[SEP]",
  eos: "[SEP]",
  unknown: "[UNK]",
  padding: "[PAD]",
  mask: "[MASK]",
};

/** BERT's vocabulary. It marks the pieces that continue a word, where GGUF marks those that start one. */
export async function readWordPieces(folder: string, size: number): Promise<Metadata> {
  const path = join(folder, "tokenizer.json");
  const { type } = (await readJson(path, anyTokenizer)).model;
  if (type !== "WordPiece") throw cannotImport(`its tokenizer is ${type}, and BERT converts only with WordPiece`);
  const { normalizer, model } = await readJson(path, wordPieceFile);
  const special = new Set(Object.values(specialTokens));
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenType.unused);
  for (const [token, id] of Object.entries(model.vocab)) {
    if (id >= size) throw cannotImport(`its tokenizer has more tokens than the ${size} that config.json declares`);
    tokens[id] = special.has(token) ? token : token.startsWith("##") ? token.slice(2) : `▁${token}`;
    types[id] = special.has(token) ? tokenType.control : tokenType.normal;
  }
  const metadata: Metadata = {
    "tokenizer.ggml.model": field.text("bert"),
    "tokenizer.ggml.tokens": field.texts(tokens),
    "tokenizer.ggml.token_type": field.integers(types),
    "tokenizer.ggml.normalizer.lowercase": field.flag(normalizer.lowercase),
    "tokenizer.ggml.normalizer.strip_accents": field.flag(normalizer.strip_accents ?? normalizer.lowercase),
  };
  for (const [role, token] of Object.entries(specialTokens)) {
    const id = model.vocab[token];
    if (id === undefined) throw cannotImport(`its tokenizer has no ${token}`);
    metadata[`tokenizer.ggml.${role}_token_id`] = field.count(id);
  }
  return metadata;
}
