import { writeFile } from "node:fs/promises";
import {
  type GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from "@huggingface/gguf";
import { tensorBytes } from "./tensor-size.ts";

const alignment = 32;
const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;

type Field = { type: GGUFValueType; subType?: GGUFValueType; value: unknown };
export type Metadata = Record<string, Field>;

export const field = {
  text: (value: string): Field => ({ type: STRING, value }),
  count: (value: number): Field => ({ type: UINT32, value }),
  number: (value: number): Field => ({ type: FLOAT32, value }),
  flag: (value: boolean): Field => ({ type: BOOL, value }),
  texts: (value: string[]): Field => ({ type: ARRAY, subType: STRING, value }),
  integers: (value: number[]): Field => ({ type: ARRAY, subType: INT32, value }),
  numbers: (value: number[]): Field => ({ type: ARRAY, subType: FLOAT32, value }),
};

export type TensorToWrite = {
  name: string;
  type: GGMLQuantizationType;
  /** Innermost first. */
  dimensions: number[];
  bytes(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
};

const padding = (length: number): number => (alignment - (length % alignment)) % alignment;
const sizeOf = ({ type, dimensions }: TensorToWrite): number =>
  tensorBytes(
    type,
    dimensions.reduce((a, b) => a * b),
  );
const uint32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
const uint64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);

/** Streams a GGUF to disk, holding one piece of one tensor at a time. */
export async function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: TensorToWrite[],
  onProgress: (written: number, total: number) => void,
): Promise<void> {
  const counts = { version: field.count(3), tensor_count: { value: BigInt(tensors.length) } };
  const parts = [serializeGgufMetadata({ ...counts, ...metadata } as GGUFTypedMetadata, { alignment: 1 })];
  let total = 0;
  for (const tensor of tensors) {
    const name = Buffer.from(tensor.name);
    parts.push(uint64(name.length), name, uint32(tensor.dimensions.length), ...tensor.dimensions.map(uint64));
    parts.push(uint32(tensor.type), uint64(total));
    total += sizeOf(tensor) + padding(sizeOf(tensor));
  }
  const header = Buffer.concat(parts);

  async function* contents(): AsyncGenerator<Uint8Array> {
    yield header;
    yield new Uint8Array(padding(header.length));
    let written = 0;
    for (const tensor of tensors) {
      for await (const piece of tensor.bytes()) {
        yield piece;
        written += piece.length;
        onProgress(written, total);
      }
      yield new Uint8Array(padding(written));
      written += padding(written);
    }
  }
  await writeFile(path, contents());
}
