import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tinyTokenizers } from "./tiny-tokenizers.ts";

const llama3Rope = {
  rope_type: "llama3",
  factor: 32,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 64,
};

const graniteScales = {
  attention_multiplier: 0.15,
  embedding_multiplier: 3,
  residual_multiplier: 0.6,
  logits_scaling: 0.8,
};

/** One two-layer model with seeded random weights for each path through the importer. */
export const tinyModels = {
  llama3: {
    tokenizer: "llama3",
    dtype: "BF16",
    shards: 2,
    config: { model_type: "llama", tie_word_embeddings: true, rope_theta: 500, rope_scaling: llama3Rope },
  },
  llama2: {
    tokenizer: "sentencePiece",
    dtype: "F16",
    config: { model_type: "llama", attention_bias: true, rope_scaling: { type: "linear", factor: 4 } },
  },
  mistral: {
    tokenizer: "sentencePiece",
    dtype: "F32",
    config: { model_type: "mistral", intermediate_size: 112, sliding_window: null },
  },
  qwen2: {
    tokenizer: "qwen",
    dtype: "BF16",
    config: { model_type: "qwen2", rope_scaling: { type: "yarn", factor: 4, original_max_position_embeddings: 128 } },
  },
  qwen3: {
    tokenizer: "qwen",
    dtype: "BF16",
    config: {
      model_type: "qwen3",
      head_dim: 32,
      tie_word_embeddings: true,
      rope_parameters: { rope_type: "default", rope_theta: 1e6 },
    },
  },
  granite3: { tokenizer: "granite", dtype: "BF16", config: { model_type: "granite", ...graniteScales } },
  granite4: {
    tokenizer: "granite",
    dtype: "BF16",
    config: {
      model_type: "granitemoehybrid",
      layer_types: ["attention", "attention"],
      position_embedding_type: "rope",
      num_local_experts: 0,
      num_experts_per_tok: 0,
      shared_intermediate_size: 128,
      mamba_n_heads: 8,
      ...graniteScales,
    },
  },
};

function tensorShapes(config) {
  const { hidden_size: hidden, intermediate_size: inner, head_dim: head, model_type: family } = config;
  const [queries, keys] = [config.num_attention_heads * head, config.num_key_value_heads * head];
  const shapes = { "model.embed_tokens.weight": [config.vocab_size, hidden], "model.norm.weight": [hidden] };
  if (!config.tie_word_embeddings) shapes["lm_head.weight"] = [config.vocab_size, hidden];
  for (const layer of ["model.layers.0", "model.layers.1"]) {
    for (const norm of ["input", "post_attention"]) shapes[`${layer}.${norm}_layernorm.weight`] = [hidden];
    for (const [name, shape] of Object.entries({
      q: [queries, hidden],
      k: [keys, hidden],
      v: [keys, hidden],
      o: [hidden, queries],
    })) {
      shapes[`${layer}.self_attn.${name}_proj.weight`] = shape;
      if (config.attention_bias || (family === "qwen2" && name !== "o"))
        shapes[`${layer}.self_attn.${name}_proj.bias`] = [shape[0]];
      if (family === "qwen3" && "qk".includes(name)) shapes[`${layer}.self_attn.${name}_norm.weight`] = [head];
    }
    if (config.shared_intermediate_size) {
      shapes[`${layer}.shared_mlp.input_linear.weight`] = [2 * config.shared_intermediate_size, hidden];
      shapes[`${layer}.shared_mlp.output_linear.weight`] = [hidden, config.shared_intermediate_size];
      continue;
    }
    for (const name of ["gate", "up"]) shapes[`${layer}.mlp.${name}_proj.weight`] = [inner, hidden];
    shapes[`${layer}.mlp.down_proj.weight`] = [hidden, inner];
  }
  return shapes;
}

export function safetensors(shapes, dtype, random) {
  const header = { __metadata__: { format: "pt" } };
  let offset = 0;
  const data = shapes.map(([name, shape]) => {
    // Wide enough that attention is sharp, so a mistake about positions changes the next token.
    const spread = shape[1] ? 2.4 / Math.sqrt(shape[1]) : 0.6;
    const floats = Float32Array.from(
      { length: shape[0] * (shape[1] ?? 1) },
      () => Number(/norm\.weight/i.test(name)) + spread * random(),
    );
    const encoded = {
      F32: floats,
      F16: new Float16Array(floats),
      BF16: Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16),
    }[dtype];
    header[name] = { dtype, shape, data_offsets: [offset, offset + encoded.byteLength] };
    offset += encoded.byteLength;
    return Buffer.from(encoded.buffer);
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

export function seededRandom() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
}

/** The files of a tiny model's repository, by name. */
export function tinyModelFiles(name, configChanges = {}) {
  const { tokenizer, dtype, shards = 1, config: particular } = tinyModels[name];
  const config = {
    vocab_size: 416,
    hidden_size: 64,
    intermediate_size: 96,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    head_dim: 16,
    max_position_embeddings: 512,
    rms_norm_eps: 1e-5,
    tie_word_embeddings: false,
    ...particular,
  };
  const random = seededRandom();
  const files = {
    "config.json": JSON.stringify({ ...config, ...configChanges }),
    "tokenizer.json": JSON.stringify(tinyTokenizers[tokenizer]()),
    "tokenizer_config.json": JSON.stringify({
      bos_token: "<s>",
      eos_token: { content: "</s>" },
      chat_template: "{{ messages[0].content }}",
    }),
    "generation_config.json": JSON.stringify({ eos_token_id: [2, 3] }),
  };
  const shapes = Object.entries(tensorShapes(config));
  const weightMap = {};
  for (let shard = 0; shard < shards; shard++) {
    const file = shards === 1 ? "model.safetensors" : `model-0000${shard + 1}-of-0000${shards}.safetensors`;
    const own = shapes.filter((_, index) => index % shards === shard);
    files[file] = safetensors(own, dtype, random);
    for (const [tensor] of own) weightMap[tensor] = file;
  }
  if (shards > 1) files["model.safetensors.index.json"] = JSON.stringify({ metadata: {}, weight_map: weightMap });
  return files;
}

export function writeFiles(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
