/** Writes GGUF files with seeded random weights, for kinds of model of which no real one is small enough to test. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../support/folders.ts";

type Value = string | number | boolean | Value[];
type Tensors = Record<string, number[]>;

const width = 64;
const control = ["<s>", "</s>", "<|im_start|>", "<|im_end|>"];
const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
const words = ["▁", "▁a", "a", "<think>", ...Array.from({ length: 1000 }, (_, index) => `▁w${index}`)];
const tokens = ["<unk>", ...control, ...bytes, ...words];
const tokenTypes = [2, ...control.map(() => 3), ...bytes.map(() => 6), ...words.map((w) => (w === "<think>" ? 4 : 1))];

const squares = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map((name) => [
  `${name}.weight`,
  [width, width],
]);

const architectures = {
  llama: {
    settings: { feed_forward_length: width, "attention.head_count": 1 },
    layer: Object.fromEntries([
      ...["attn", "ffn"].map((name) => [`${name}_norm.weight`, [width]]),
      ...squares,
    ]) as Tensors,
  },
  gemma2: {
    settings: { feed_forward_length: width, "attention.head_count": 1, "attention.sliding_window": 32 },
    layer: Object.fromEntries([
      ...["attn", "post_attention", "ffn", "post_ffw"].map((name) => [`${name}_norm.weight`, [width]]),
      ...squares,
    ]) as Tensors,
  },
  bert: {
    settings: {
      context_length: 512,
      feed_forward_length: width,
      "attention.head_count": 1,
      "attention.causal": false,
      "attention.layer_norm_epsilon": 1e-5,
      pooling_type: 1,
    },
    ends: {
      "position_embd.weight": [width, 512],
      "token_types.weight": [width, 1],
      "token_embd_norm.weight": [width],
      "token_embd_norm.bias": [width],
    },
    layer: Object.fromEntries([
      ...["attn_output_norm", "layer_output_norm"].flatMap((name) =>
        ["weight", "bias"].map((part) => [`${name}.${part}`, [width]]),
      ),
      ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_up", "ffn_down"].map((name) => [
        `${name}.weight`,
        [width, width],
      ]),
    ]) as Tensors,
  },
  mamba: {
    settings: {
      feed_forward_length: 0,
      "attention.head_count": 0,
      "ssm.conv_kernel": 4,
      "ssm.inner_size": 2 * width,
      "ssm.state_size": 16,
      "ssm.time_step_rank": 8,
    },
    layer: {
      "attn_norm.weight": [width],
      "ssm_in.weight": [width, 4 * width],
      "ssm_conv1d.weight": [4, 2 * width],
      "ssm_conv1d.bias": [2 * width],
      "ssm_x.weight": [2 * width, 8 + 2 * 16],
      "ssm_dt.weight": [8, 2 * width],
      "ssm_dt.bias": [2 * width],
      ssm_a: [16, 2 * width],
      ssm_d: [2 * width],
      "ssm_out.weight": [2 * width, width],
    },
  },
};

/** Text of one token a character. */
export const filler = (length: number, variant = 0) =>
  Array.from({ length }, (_, index) => "bcdfg"[(index * index + variant) % 7] ?? "x").join("");

export function tinyModelFile(architecture: keyof typeof architectures, overrides: Record<string, Value> = {}) {
  const { settings, layer, ends } = {
    ends: { "output_norm.weight": [width] } as Tensors,
    ...architectures[architecture],
  };
  const shared = { context_length: 2048, embedding_length: width, block_count: 2 };
  const own = Object.entries({ ...shared, ...settings, "attention.layer_norm_rms_epsilon": 1e-5 });
  const metadata = {
    "general.architecture": architecture,
    ...Object.fromEntries(own.map(([key, value]) => [`${architecture}.${key}`, value])),
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": tokenTypes,
    "tokenizer.ggml.add_bos_token": true,
    "tokenizer.ggml.token_type_count": 1,
    ...overrides,
  };
  const tensors: Tensors = { "token_embd.weight": [width, tokens.length], ...ends };
  for (const block of [0, 1])
    for (const [name, shape] of Object.entries(layer)) tensors[`blk.${block}.${name}`] = shape;
  const path = join(temporaryFolder(), `${architecture}.gguf`);
  writeFileSync(path, serialize(metadata, tensors));
  return path;
}

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);

/** A value's GGUF type and its bytes. Whole numbers are unsigned, except in an array. */
function encode(value: Value, integerType = 4): [number, Buffer] {
  if (typeof value === "string") return [8, Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)])];
  if (typeof value === "boolean") return [7, Buffer.of(Number(value))];
  if (typeof value === "number") {
    return Number.isInteger(value) ? [integerType, u32(value)] : [6, Buffer.from(Float32Array.of(value).buffer)];
  }
  const items = value.map((item) => encode(item, 5));
  return [9, Buffer.concat([u32(items[0]?.[0] ?? 5), u64(items.length), ...items.map(([, item]) => item)])];
}

function serialize(metadata: Record<string, Value>, tensors: Tensors) {
  const counts = [tensors, metadata].map((table) => u64(Object.keys(table).length));
  const head: Buffer[] = [Buffer.from("GGUF"), u32(3), ...counts];
  for (const [key, value] of Object.entries(metadata)) {
    const [type, encoded] = encode(value);
    head.push(encode(key)[1], u32(type), encoded);
  }
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const weights: Buffer[] = [];
  for (const [name, shape] of Object.entries(tensors)) {
    head.push(encode(name)[1], u32(shape.length), ...shape.map(u64), u32(0), u64(Buffer.concat(weights).length));
    const weight = () => {
      if (name.includes("norm")) return Number(name.endsWith("weight"));
      if (name.endsWith("ssm_a")) return -random() / 50;
      // Faint embeddings let the context decide the next token, more than the last token does.
      return (random() - 0.5) * (name.startsWith("token_embd") ? 0.02 : 0.5);
    };
    weights.push(Buffer.from(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, weight).buffer));
  }
  const header = Buffer.concat(head);
  return Buffer.concat([header, Buffer.alloc(-header.length & 31), ...weights]);
}
