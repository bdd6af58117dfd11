import { field, type Metadata } from "../gguf/write.ts";
import { cannotImport } from "./model-config.ts";
import type { Stage, TokenizerFile } from "./tokenizer-file.ts";

const wordsAndDigits = (digits: string): string =>
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
const upper = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const lower = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
const lead = String.raw`[^\r\n\p{L}\p{N}]?`;
const casedWords = String.raw`${lead}${upper}*${lower}+|${lead}${upper}+${lower}*|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** The engine has its rules for cutting text into words built in, and a GGUF names one of them. */
const splitterByRules = new Map([
  ["words", "gpt-2"],
  ["digits + words", "smollm"],
  [wordsAndDigits(String.raw`\p{N}{1,3}`), "llama-bpe"],
  [wordsAndDigits(String.raw`\p{N}`), "qwen2"],
  [casedWords, "tekken"],
]);

function ruleOf(stage: Stage): string[] {
  if (stage.type === "ByteLevel") return stage.use_regex === false ? [] : ["words"];
  if (stage.type === "Digits" && stage.individual_digits) return ["digits"];
  return [stage.pattern?.Regex ?? stage.type];
}

/** How text becomes tokens, for a byte-level vocabulary. */
export function byteLevelSplitting({ model, normalizer, pre_tokenizer }: TokenizerFile): Metadata {
  const splitter = splitterByRules.get(pre_tokenizer.flatMap(ruleOf).join(" + "));
  if (!splitter || normalizer.some(({ type }) => type !== "NFC") || pre_tokenizer.some((at) => at.add_prefix_space)) {
    throw cannotImport("its tokenizer splits text by rules that Roost does not know");
  }
  return {
    "tokenizer.ggml.model": field.text("gpt2"),
    // Both cut words alike, but Llama 3 then takes a word that is in the vocabulary whole, without merging up to it.
    "tokenizer.ggml.pre": field.text(splitter === "llama-bpe" && model.ignore_merges === false ? "dbrx" : splitter),
    "tokenizer.ggml.merges": field.texts(model.merges),
  };
}

/** The same for SentencePiece, which joins the pair whose result scores highest: the order of the merges. */
export function sentencePieceSplitting(
  { model, normalizer, pre_tokenizer }: TokenizerFile,
  tokens: string[],
): Metadata {
  const ranks = new Map<string, number>();
  for (const [rank, merge] of model.merges.entries()) {
    const piece = merge.replace(" ", "");
    if (!ranks.has(piece)) ranks.set(piece, rank);
  }
  const startsWithSpace = [...normalizer, ...pre_tokenizer].some(
    ({ type, prepend_scheme, add_prefix_space }) =>
      type === "Prepend" || (type === "Metaspace" && prepend_scheme !== "never" && add_prefix_space !== false),
  );
  return {
    "tokenizer.ggml.model": field.text("llama"),
    "tokenizer.ggml.pre": field.text("default"),
    "tokenizer.ggml.scores": field.numbers(tokens.map((token) => -(ranks.get(token) ?? model.merges.length))),
    "tokenizer.ggml.add_space_prefix": field.flag(startsWithSpace),
  };
}
