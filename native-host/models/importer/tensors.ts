import { GGMLQuantizationType } from "@huggingface/gguf";
import { RoostError } from "../../../contracts/errors.ts";
import type { Metadata, TensorToWrite } from "../gguf/write.ts";
import { cannotImport } from "./model-config.ts";
import { allFinite, blockValues, quantizeQ8 } from "./quantize.ts";
import { halfOf, readValues, type StoredTensor } from "./safetensors.ts";

const valuesPerRead = 1 << 20;

/** All that a GGUF of one model holds. */
export type Blueprint = {
  architecture: string;
  /** Keyed without the architecture's name in front. */
  settings: Metadata;
  vocabulary: Metadata;
  tensors(stored: Map<string, StoredTensor>): TensorToWrite[];
};

/** A tensor's name in transformers, its name in GGUF and its stored shape. */
export type Slot = {
  from: string;
  to: string;
  shape: number[];
  optional?: boolean;
  /** The size of a head, if its rows are rotated by position. */
  rotaryHead?: number;
  /** Takes only the first or the second half of the rows. */
  half?: 0 | 1;
  unquantized?: boolean;
};

/** Matches the stored tensors to the slots, leaving none over but the `unused`. Nothing is read until it is written. */
export function convertTensors(
  slots: Iterable<Slot>,
  stored: Map<string, StoredTensor>,
  unused: RegExp,
): TensorToWrite[] {
  const left = new Set(stored.keys());
  const tensors: TensorToWrite[] = [];
  for (const slot of slots) {
    const tensor = stored.get(slot.from);
    left.delete(slot.from);
    if (!tensor && slot.optional) continue;
    if (!tensor) throw cannotImport(`its weights lack ${slot.from}`);
    if (tensor.shape.join() !== slot.shape.join()) {
      throw cannotImport(`${slot.from} has the shape [${tensor.shape}] where config.json implies [${slot.shape}]`);
    }
    tensors.push(convertTensor(slot, slot.half === undefined ? tensor : halfOf(tensor, slot.half)));
  }
  const unknown = left.values().find((name) => !unused.test(name));
  if (unknown) throw cannotImport(`${unknown} is not part of the architecture that config.json declares`);
  return tensors;
}

function convertTensor(slot: Slot, tensor: StoredTensor): TensorToWrite {
  const { F32, F16, Q8_0 } = GGMLQuantizationType;
  const rowLength = slot.shape[1] ?? 1;
  const type = slot.shape.length === 1 || slot.unquantized ? F32 : rowLength % blockValues === 0 ? Q8_0 : F16;
  const unit = rowLength * (slot.rotaryHead ?? 1);
  return {
    name: slot.to,
    type,
    dimensions: tensor.shape.toReversed(),
    async *bytes() {
      for await (const read of readValues(tensor, unit * Math.ceil(valuesPerRead / unit))) {
        if (!allFinite(read)) {
          throw new RoostError("model_invalid", `${slot.from} holds values that are not numbers. Get a fresh copy.`);
        }
        const values = slot.rotaryHead ? interleaveHalves(read, rowLength, slot.rotaryHead) : read;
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
