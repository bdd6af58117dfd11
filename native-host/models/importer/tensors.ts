import { GGMLQuantizationType } from "@huggingface/gguf";
import { RoostError } from "../../../contracts/errors.ts";
import type { TensorToWrite } from "../gguf/write.ts";
import { cannotImport, type ModelConfig } from "./model-config.ts";
import { allFinite, blockValues, quantizeQ8 } from "./quantize.ts";
import { readValues, type StoredTensor } from "./safetensors.ts";

const valuesPerRead = 1 << 20;

type Slot = { from: string; to: string; shape: number[]; optional?: boolean; rotary?: boolean };

/** Every tensor that the architecture has: its name in transformers, its name in GGUF and its shape. */
function* slotsOf(config: ModelConfig): Generator<Slot> {
  const { architecture, hidden_size: hidden, intermediate_size: inner, vocab_size: vocabulary, headSize } = config;
  const queries = config.num_attention_heads * headSize;
  const keys = config.keyValueHeads * headSize;
  const rotary = architecture === "llama";
  yield { from: "model.embed_tokens.weight", to: "token_embd.weight", shape: [vocabulary, hidden] };
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const slot = (from: string, to: string, shape: number[]): Slot => ({
      from: `model.layers.${layer}.${from}`,
      to: `blk.${layer}.${to}`,
      shape,
    });
    const projections: [from: string, to: string, rows: number, columns: number, rotary?: boolean][] = [
      ["self_attn.q_proj", "attn_q", queries, hidden, rotary],
      ["self_attn.k_proj", "attn_k", keys, hidden, rotary],
      ["self_attn.v_proj", "attn_v", keys, hidden],
      ["self_attn.o_proj", "attn_output", hidden, queries],
      ["mlp.gate_proj", "ffn_gate", inner, hidden],
      ["mlp.up_proj", "ffn_up", inner, hidden],
      ["mlp.down_proj", "ffn_down", hidden, inner],
    ];
    yield slot("input_layernorm.weight", "attn_norm.weight", [hidden]);
    yield slot("post_attention_layernorm.weight", "ffn_norm.weight", [hidden]);
    for (const [from, to, rows, columns, rotary] of projections) {
      yield { ...slot(`${from}.weight`, `${to}.weight`, [rows, columns]), rotary };
      const required = architecture === "qwen2" && /^attn_[qkv]$/.test(to);
      if (required || architecture === "llama") {
        yield { ...slot(`${from}.bias`, `${to}.bias`, [rows]), rotary, optional: !required };
      }
    }
    if (architecture === "qwen3") {
      yield slot("self_attn.q_norm.weight", "attn_q_norm.weight", [headSize]);
      yield slot("self_attn.k_norm.weight", "attn_k_norm.weight", [headSize]);
    }
  }
  yield { from: "model.norm.weight", to: "output_norm.weight", shape: [hidden] };
  yield {
    from: "lm_head.weight",
    to: "output.weight",
    shape: [vocabulary, hidden],
    optional: config.tie_word_embeddings,
  };
}

/** Matches the stored tensors to the architecture, leaving none over. Nothing is read until it is written. */
export function convertTensors(config: ModelConfig, stored: Map<string, StoredTensor>): TensorToWrite[] {
  const left = new Map(stored);
  // With tied embeddings a stored output layer is only a second copy.
  if (config.tie_word_embeddings) left.delete("lm_head.weight");
  const tensors: TensorToWrite[] = [];
  for (const slot of slotsOf(config)) {
    const tensor = left.get(slot.from);
    left.delete(slot.from);
    if (!tensor && slot.optional) continue;
    if (!tensor) throw cannotImport(`its weights lack ${slot.from}`);
    if (tensor.shape.join() !== slot.shape.join()) {
      throw cannotImport(`${slot.from} has the shape [${tensor.shape}] where config.json implies [${slot.shape}]`);
    }
    tensors.push(convertTensor(slot, tensor, config.headSize));
  }
  const unknown = left.keys().find((name) => !name.endsWith("rotary_emb.inv_freq"));
  if (unknown) throw cannotImport(`${unknown} is not part of the ${config.architecture} architecture`);
  return tensors;
}

function convertTensor(slot: Slot, tensor: StoredTensor, headSize: number): TensorToWrite {
  const { F32, F16, Q8_0 } = GGMLQuantizationType;
  const rowLength = slot.shape[1] ?? 1;
  const type = slot.shape.length === 1 ? F32 : rowLength % blockValues === 0 ? Q8_0 : F16;
  const unit = rowLength * (slot.rotary ? headSize : 1);
  return {
    name: slot.to,
    type,
    dimensions: slot.shape.toReversed(),
    async *bytes() {
      for await (const read of readValues(tensor, unit * Math.ceil(valuesPerRead / unit))) {
        if (!allFinite(read)) {
          throw new RoostError("model_invalid", `${slot.from} holds values that are not numbers. Get a fresh copy.`);
        }
        const values = slot.rotary ? interleaveHalves(read, rowLength, headSize) : read;
        if (type === Q8_0) yield quantizeQ8(values);
        else yield new Uint8Array((type === F16 ? new Float16Array(values) : values).buffer);
      }
    },
  };
}

/** transformers rotates row i of a head with row i + half; the engine's Llama rotates neighbouring rows. */
function interleaveHalves(values: Float32Array, rowLength: number, headSize: number): Float32Array {
  const reordered = new Float32Array(values.length);
  for (let row = 0; row < values.length / rowLength; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
    reordered.set(values.subarray(source * rowLength, (source + 1) * rowLength), row * rowLength);
  }
  return reordered;
}
