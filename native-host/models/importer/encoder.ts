import { join } from "node:path";
import { z } from "zod";
import { field } from "../gguf/write.ts";
import { readJson, readOptionalJson } from "./json-file.ts";
import { cannotImport, count } from "./model-config.ts";
import { type Blueprint, convertTensors, type Slot } from "./tensors.ts";
import { readWordPieces } from "./word-pieces.ts";

const encoderConfig = z.object({
  architectures: z.array(z.string()).nullish(),
  hidden_act: z.string().default("gelu"),
  position_embedding_type: z.string().default("absolute"),
  vocab_size: count,
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count.max(512),
  num_attention_heads: count,
  max_position_embeddings: count.default(512),
  type_vocab_size: count.default(2),
  layer_norm_eps: z.number().default(1e-12),
});
type EncoderConfig = z.output<typeof encoderConfig>;

const poolingTypes = new Map([
  ["mean", 1],
  ["mean_tokens", 1],
  ["cls", 2],
  ["cls_token", 2],
]);

/** A BERT model in the layout of sentence-transformers, which turns a text into one vector. */
export async function readEncoder(folder: string): Promise<Blueprint> {
  const config = await readJson(join(folder, "config.json"), encoderConfig);
  const head = config.architectures?.find((name) => name !== "BertModel");
  if (head) throw cannotImport(`it is a ${head}, not an embedding model`);
  if (!config.hidden_act.startsWith("gelu")) throw cannotImport(`it uses the ${config.hidden_act} activation`);
  if (config.position_embedding_type !== "absolute") {
    throw cannotImport(`it uses ${config.position_embedding_type} positions`);
  }
  return {
    architecture: "bert",
    settings: {
      context_length: field.count(config.max_position_embeddings),
      embedding_length: field.count(config.hidden_size),
      feed_forward_length: field.count(config.intermediate_size),
      block_count: field.count(config.num_hidden_layers),
      "attention.head_count": field.count(config.num_attention_heads),
      "attention.layer_norm_epsilon": field.number(config.layer_norm_eps),
      "attention.causal": field.flag(false),
      pooling_type: field.count(await readPooling(folder)),
    },
    vocabulary: {
      ...(await readWordPieces(folder, config.vocab_size)),
      "tokenizer.ggml.token_type_count": field.count(config.type_vocab_size),
    },
    // The pooler serves BERT's pre-training task, and sentence-transformers never runs it.
    tensors: (stored) => convertTensors(slotsOf(config), stored, /^pooler\./),
  };
}

async function readPooling(folder: string): Promise<number> {
  const modules = await readOptionalJson(join(folder, "modules.json"), z.array(z.object({ type: z.string() })));
  const extra = modules?.find(({ type }) => !/\.(Transformer|Pooling|Normalize)$/.test(type));
  if (extra) throw cannotImport(`it has a ${extra.type} layer`);
  const pooling = await readOptionalJson(join(folder, "1_Pooling/config.json"), z.looseObject({}));
  if (!pooling) throw cannotImport("it has no 1_Pooling/config.json to say how its tokens make one vector");
  const flagged = Object.keys(pooling).filter((key) => key.startsWith("pooling_mode_") && pooling[key] === true);
  const mode = String(pooling.pooling_mode ?? flagged).replaceAll("pooling_mode_", "");
  const type = poolingTypes.get(mode);
  if (!type) throw cannotImport(`it pools by "${mode}", and only the mean and the first token convert`);
  return type;
}

function* slotsOf(config: EncoderConfig): Generator<Slot> {
  const { hidden_size: hidden, intermediate_size: inner } = config;
  const table = (from: string, to: string, rows: number): Slot => ({
    from: `embeddings.${from}_embeddings.weight`,
    to: `${to}.weight`,
    shape: [rows, hidden],
  });
  const biased = (from: string, to: string, shape: number[]): Slot[] => [
    { from: `${from}.weight`, to: `${to}.weight`, shape },
    { from: `${from}.bias`, to: `${to}.bias`, shape: shape.slice(0, 1) },
  ];
  yield table("word", "token_embd", config.vocab_size);
  yield { ...table("position", "position_embd", config.max_position_embeddings), unquantized: true };
  yield { ...table("token_type", "token_types", config.type_vocab_size), unquantized: true };
  yield* biased("embeddings.LayerNorm", "token_embd_norm", [hidden]);
  const layerParts: [from: string, to: string, shape: number[]][] = [
    ["attention.self.query", "attn_q", [hidden, hidden]],
    ["attention.self.key", "attn_k", [hidden, hidden]],
    ["attention.self.value", "attn_v", [hidden, hidden]],
    ["attention.output.dense", "attn_output", [hidden, hidden]],
    ["attention.output.LayerNorm", "attn_output_norm", [hidden]],
    ["intermediate.dense", "ffn_up", [inner, hidden]],
    ["output.dense", "ffn_down", [hidden, inner]],
    ["output.LayerNorm", "layer_output_norm", [hidden]],
  ];
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    for (const [from, to, shape] of layerParts)
      yield* biased(`encoder.layer.${layer}.${from}`, `blk.${layer}.${to}`, shape);
  }
}
