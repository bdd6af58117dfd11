import { join } from "node:path";
import { z } from "zod";
import { field, type Metadata } from "../gguf/write.ts";
import { readOptionalJson, readOptionalText } from "./json-file.ts";
import { cannotImport, type ModelConfig, tokenIds } from "./model-config.ts";
import { byteLevelSplitting, sentencePieceSplitting } from "./splitting.ts";
import { addedToken, readTokenizerFile, type TokenizerFile } from "./tokenizer-file.ts";

export const tokenType = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 };

/** The engine ends an answer at these by their text, whatever the metadata says. */
const knownEndings = new Set(["<|endoftext|>", "<|end_of_text|>", "<|im_end|>", "<|eot_id|>", "<|eom_id|>"]);

const namedToken = z.union([z.string(), addedToken.transform(({ content }) => content)]).nullish();
const tokenizerSettings = z.object({
  bos_token: namedToken,
  eos_token: namedToken,
  unk_token: namedToken,
  pad_token: namedToken,
  add_bos_token: z.boolean().nullish(),
  added_tokens_decoder: z.record(z.string().regex(/^\d+$/), addedToken).default({}),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
type TokenizerSettings = z.output<typeof tokenizerSettings>;

/** Everything that a GGUF says about tokens: their text, how text is split, the special ones and the chat template. */
export async function readVocabulary(folder: string, config: ModelConfig): Promise<Metadata> {
  const file = await readTokenizerFile(folder);
  const settings =
    (await readOptionalJson(join(folder, "tokenizer_config.json"), tokenizerSettings)) ?? tokenizerSettings.parse({});
  const generation = await readOptionalJson(
    join(folder, "generation_config.json"),
    z.object({ eos_token_id: tokenIds }),
  );
  const { tokens, types } = listTokens(file, settings, config.vocab_size);

  const inRange = (id: number): boolean => id >= 0 && id < tokens.length;
  const idOf = (token: string | null | undefined): number[] => (token ? [tokens.indexOf(token)] : []);
  const [bos] = [...idOf(settings.bos_token), ...(config.bos_token_id ?? [])].filter(inRange);
  const endings = [...idOf(settings.eos_token), ...(generation?.eos_token_id ?? config.eos_token_id ?? [])];
  const [eos, ...otherEndings] = new Set(endings.filter(inRange));
  const [eot, eom] = otherEndings.filter((id) => !knownEndings.has(tokens[id] as string));
  const special = { bos, eos, eot, eom, unknown: idOf(settings.unk_token)[0], padding: idOf(settings.pad_token)[0] };
  const addsBos = settings.add_bos_token ?? file.post_processor.some(({ single }) => single?.[0]?.SpecialToken);

  const metadata: Metadata = {
    ...(file.model.byte_fallback ? sentencePieceSplitting(file, tokens) : byteLevelSplitting(file)),
    "tokenizer.ggml.tokens": field.texts(tokens),
    "tokenizer.ggml.token_type": field.integers(types),
    "tokenizer.ggml.add_bos_token": field.flag(addsBos),
    // Otherwise llama.cpp drops the space in " ." when it turns tokens into text. Older releases do so regardless.
    "tokenizer.ggml.clean_spaces": field.flag(false),
    ...chatTemplates((await readOptionalText(join(folder, "chat_template.jinja"))) ?? settings.chat_template),
  };
  for (const [role, id] of Object.entries(special)) {
    if (id !== undefined && inRange(id)) metadata[`tokenizer.ggml.${role}_token_id`] = field.count(id);
  }
  return metadata;
}

function listTokens(
  file: TokenizerFile,
  settings: TokenizerSettings,
  size: number,
): { tokens: string[]; types: number[] } {
  // Embedding tables are often padded past the last token.
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenType.unused);
  for (const [token, id] of Object.entries(file.model.vocab)) {
    if (id >= size) throw cannotImport(`its tokenizer has more tokens than the ${size} that config.json declares`);
    tokens[id] = token;
    types[id] = file.model.byte_fallback && /^<0x[0-9A-F]{2}>$/.test(token) ? tokenType.byte : tokenType.normal;
  }
  const configured = Object.entries(settings.added_tokens_decoder).map(([id, token]) => ({ ...token, id: Number(id) }));
  for (const { id, content, special } of [...file.added_tokens, ...configured].filter(({ id }) => id < size)) {
    tokens[id] = content;
    // The engine finds a user-defined token in plain text, which must never happen to a marker such as <|user|>.
    types[id] = special || /^<[|｜].*[|｜]>$/.test(content) ? tokenType.control : tokenType.userDefined;
    if (content === "<unk>") types[id] = tokenType.unknown;
  }
  return { tokens, types };
}

function chatTemplates(declared: TokenizerSettings["chat_template"]): Metadata {
  const named = typeof declared === "string" ? [{ name: "default", template: declared }] : (declared ?? []);
  return Object.fromEntries(
    named.map(({ name, template }) => [
      name === "default" ? "tokenizer.chat_template" : `tokenizer.chat_template.${name}`,
      // Jinja reads every line ending as \n, so a template checked out on Windows gives the same prompt.
      field.text(template.replaceAll("\r\n", "\n")),
    ]),
  );
}
