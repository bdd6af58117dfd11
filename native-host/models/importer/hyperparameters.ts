import { GGMLQuantizationType } from "@huggingface/gguf";
import { field, type Metadata, type TensorToWrite } from "../gguf/write.ts";
import type { ModelConfig } from "./model-config.ts";

export function hyperparameters(config: ModelConfig): Metadata {
  const { rope } = config;
  const values: Metadata = {
    vocab_size: field.count(config.vocab_size),
    context_length: field.count(config.contextLength),
    embedding_length: field.count(config.hidden_size),
    feed_forward_length: field.count(config.intermediate_size),
    block_count: field.count(config.num_hidden_layers),
    "attention.head_count": field.count(config.num_attention_heads),
    "attention.head_count_kv": field.count(config.keyValueHeads),
    "attention.key_length": field.count(config.headSize),
    "attention.value_length": field.count(config.headSize),
    "attention.layer_norm_rms_epsilon": field.number(config.rms_norm_eps),
    "rope.dimension_count": field.count(config.headSize),
    "rope.freq_base": field.number(rope.base),
  };
  if (rope.kind === "linear" || rope.kind === "yarn") {
    values["rope.scaling.type"] = field.text(rope.kind);
    values["rope.scaling.factor"] = field.number(rope.factor);
    values["rope.scaling.original_context_length"] = field.count(trainedWindow(config));
  }
  if (config.architecture === "granite") {
    values["attention.scale"] = field.number(config.attention_multiplier);
    values.embedding_scale = field.number(config.embedding_multiplier);
    values.residual_scale = field.number(config.residual_multiplier);
    values.logit_scale = field.number(config.logits_scaling);
  }
  return values;
}

/** Llama 3 slows its long rotations and leaves the short ones alone. GGUF stores that as a divisor per frequency. */
export function ropeTensors(config: ModelConfig): TensorToWrite[] {
  const { kind, base, factor, low_freq_factor: low, high_freq_factor: high } = config.rope;
  if (kind !== "llama3") return [];
  const divisors = Float32Array.from({ length: config.headSize / 2 }, (_, pair) => {
    const turnsInWindow = trainedWindow(config) / (2 * Math.PI * base ** ((2 * pair) / config.headSize));
    const kept = Math.min(1, Math.max(0, (turnsInWindow - low) / (high - low)));
    return 1 / (kept + (1 - kept) / factor);
  });
  const bytes = (): Uint8Array[] => [new Uint8Array(divisors.buffer)];
  return [{ name: "rope_freqs.weight", type: GGMLQuantizationType.F32, dimensions: [divisors.length], bytes }];
}

function trainedWindow(config: ModelConfig): number {
  return config.rope.original_max_position_embeddings ?? config.max_position_embeddings;
}
