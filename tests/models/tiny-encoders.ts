import { safetensors, seededRandom } from "./tiny-models.ts";
import { prompts } from "./tiny-tokenizers.ts";

/** One two-layer BERT with seeded random weights for each way of pooling and of treating letter case. */
export const tinyEncoders = {
  "mean-uncased": { pooling: "mean_tokens", lowercase: true },
  "first-cased": { pooling: "cls_token", lowercase: false },
};

function wordPieces(lowercase) {
  const specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
  const text = prompts.join(" ") + prompts.join(" ").toLowerCase();
  const letters = [...text].filter((letter) => /[^\s🦉]/u.test(letter));
  const pieces = [...letters, ...text.match(/\b[a-z]{2,4}/gi), ...letters.map((letter) => `##${letter}`), "##er"];
  return {
    added_tokens: [],
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", sep: ["[SEP]", 3], cls: ["[CLS]", 2] },
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries([...new Set([...specials, ...pieces])].map((piece, id) => [piece, id])),
    },
  };
}

export function tinyEncoderFiles(name, configChanges = {}) {
  const { pooling, lowercase } = tinyEncoders[name];
  const [hidden, inner, vocabulary, positions] = [32, 64, 320, 256];
  const biased = (part, shape) => [
    [`${part}.weight`, shape],
    [`${part}.bias`, [shape[0]]],
  ];
  const shapes = [
    ["embeddings.word_embeddings.weight", [vocabulary, hidden]],
    ["embeddings.position_embeddings.weight", [positions, hidden]],
    ["embeddings.token_type_embeddings.weight", [2, hidden]],
    ...biased("embeddings.LayerNorm", [hidden]),
    ...biased("pooler.dense", [hidden, hidden]),
    ...["encoder.layer.0", "encoder.layer.1"].flatMap((layer) => [
      ...["self.query", "self.key", "self.value", "output.dense"].flatMap((part) =>
        biased(`${layer}.attention.${part}`, [hidden, hidden]),
      ),
      ...["attention.output", "output"].flatMap((part) => biased(`${layer}.${part}.LayerNorm`, [hidden])),
      ...biased(`${layer}.intermediate.dense`, [inner, hidden]),
      ...biased(`${layer}.output.dense`, [hidden, inner]),
    ]),
  ];
  return {
    "model.safetensors": safetensors(shapes, "F32", seededRandom()),
    "config.json": JSON.stringify({
      model_type: "bert",
      architectures: ["BertModel"],
      vocab_size: vocabulary,
      hidden_size: hidden,
      intermediate_size: inner,
      num_hidden_layers: 2,
      num_attention_heads: 2,
      max_position_embeddings: positions,
      ...configChanges,
    }),
    "tokenizer.json": JSON.stringify(wordPieces(lowercase)),
    "tokenizer_config.json": JSON.stringify({ do_lower_case: lowercase }),
    "modules.json": JSON.stringify([
      { idx: 0, name: "0", path: "", type: "sentence_transformers.models.Transformer" },
      { idx: 1, name: "1", path: "1_Pooling", type: "sentence_transformers.models.Pooling" },
    ]),
    "1_Pooling/config.json": JSON.stringify({
      word_embedding_dimension: hidden,
      pooling_mode_mean_tokens: false,
      [`pooling_mode_${pooling}`]: true,
    }),
  };
}
