import { type FileHandle, open } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { RoostError } from "../../../contracts/errors.ts";
import { parseModelJson } from "./json-file.ts";
import { cannotImport } from "./model-config.ts";

const headerLimit = 100_000_000;
const widths = { BF16: 2, F16: 2, F32: 4 };

const header = z
  .looseObject({})
  .transform(({ __metadata__, ...tensors }) => tensors)
  .pipe(
    z.record(
      z.string(),
      z.object({
        dtype: z.string(),
        shape: z.array(z.int().nonnegative()),
        data_offsets: z.tuple([z.int().nonnegative(), z.int()]),
      }),
    ),
  );

export type StoredTensor = { path: string; type: keyof typeof widths; shape: number[]; start: number };

/** Where each tensor of a model lies, across all of its files. */
export async function indexTensors(paths: string[]): Promise<Map<string, StoredTensor>> {
  const tensors = new Map<string, StoredTensor>();
  for (const path of paths) {
    const damaged = (cause: string): RoostError =>
      new RoostError(
        "model_invalid",
        `${basename(path)} ${cause}. Get a fresh copy; in a Git clone, run git lfs pull.`,
      );
    await using file = await open(path);
    const { size } = await file.stat();
    const length = size < 8 ? Infinity : Number((await readBytes(file, 0, 8)).readBigUInt64LE());
    if (length > Math.min(headerLimit, size - 8)) throw damaged("is not a safetensors file");
    const entries = parseModelJson(basename(path), (await readBytes(file, 8, length)).toString(), header);
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
      // Older BERT checkpoints store the numbers 0, 1, 2… as if they were weights.
      if (name.endsWith("position_ids")) continue;
      if (!Object.hasOwn(widths, dtype)) throw cannotImport(`${name} is stored as ${dtype}, not as BF16, F16 or F32`);
      const type = dtype as StoredTensor["type"];
      const [from, to] = data_offsets;
      if (to - from !== shape.reduce((a, b) => a * b, widths[type])) throw damaged(`gives ${name} the wrong length`);
      if (8 + length + to > size) throw damaged("is cut short");
      tensors.set(name, { path, type, shape, start: 8 + length + from });
    }
  }
  return tensors;
}

export function halfOf(tensor: StoredTensor, half: 0 | 1): StoredTensor {
  const shape = tensor.shape.with(0, (tensor.shape[0] as number) / 2);
  return { ...tensor, shape, start: tensor.start + half * shape.reduce((a, b) => a * b, widths[tensor.type]) };
}

/** A tensor's values in order, at most `step` at a time. */
export async function* readValues(tensor: StoredTensor, step: number): AsyncGenerator<Float32Array> {
  await using file = await open(tensor.path);
  const total = tensor.shape.reduce((a, b) => a * b, 1);
  const width = widths[tensor.type];
  for (let done = 0; done < total; done += step) {
    const { buffer } = await readBytes(file, tensor.start + done * width, Math.min(step, total - done) * width);
    if (tensor.type === "F32") yield new Float32Array(buffer);
    else if (tensor.type === "F16") yield new Float32Array(new Float16Array(buffer));
    else yield widenBrainFloats(new Uint16Array(buffer));
  }
}

function widenBrainFloats(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let index = 0; index < halves.length; index++) bits[index] = (halves[index] as number) << 16;
  return new Float32Array(bits.buffer);
}

async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer<ArrayBuffer>> {
  const bytes = Buffer.allocUnsafeSlow(length);
  const { bytesRead } = await file.read(bytes, 0, length, position);
  if (bytesRead < length) throw new RoostError("model_invalid", "The weights changed during the import. Pull again.");
  return bytes;
}
