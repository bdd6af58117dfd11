export const blockValues = 32;
const blockBytes = 2 + blockValues;

/** Q8_0: each run of 32 values becomes a half-precision scale and 32 signed bytes. */
export function quantizeQ8(values: Float32Array): Uint8Array {
  const blocks = new Int8Array((values.length / blockValues) * blockBytes);
  const view = new DataView(blocks.buffer);
  for (let from = 0, to = 0; from < values.length; from += blockValues, to += blockBytes) {
    let largest = 0;
    for (let index = from; index < from + blockValues; index++) {
      const magnitude = Math.abs(values[index] as number);
      if (magnitude > largest) largest = magnitude;
    }
    view.setFloat16(to, largest / 127, true);
    const inverse = largest === 0 ? 0 : 127 / largest;
    for (let index = 0; index < blockValues; index++) {
      // Shifted above zero, truncation rounds to the nearest, and is several times faster than Math.round.
      blocks[to + 2 + index] = (((values[from + index] as number) * inverse + 128.5) | 0) - 128;
    }
  }
  return new Uint8Array(blocks.buffer);
}

export function allFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] as number;
  return Number.isFinite(sum);
}
