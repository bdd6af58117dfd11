/** Input for a parser, made by spoiling good samples of it. */
import * as fc from "fast-check";

export const seed = Number(process.env.ROOST_SEED ?? 1);

const signs = [..." \n\t\r\0\\/\"'`*_-#<>[](){}:;,.=|&$%@!?0a", "\ud83d", "😀", "İ", "\uFEFF", "\u2028"];
const words = ["__proto__", "constructor", "toString", "null", "[]", "{}", "-1", "1e999", "9".repeat(30), "%E0"];
const piecesOf = (text) => text.match(/\w+|./gs) ?? [];
const stretchOf = (pieces) =>
  fc
    .tuple(fc.nat(pieces.length - 1), fc.integer({ min: 1, max: 5 }))
    .map(([at, length]) => pieces.slice(at, at + length).join(""));

/** A sample with a few pieces dropped, added or replaced. */
export function garbled(samples) {
  const filler = fc.oneof(
    fc.constantFrom("", ...signs),
    fc.constantFrom(...words),
    stretchOf(samples.flatMap(piecesOf)),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 1, 3, 1000), filler), { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) => {
    const pieces = piecesOf(sample);
    for (const [at, dropped, added] of changes) pieces.splice(at % (pieces.length + 1), dropped, added);
    return pieces.join("");
  });
}

/** A sample in which something repeats until it has this length, which finds backtracking and deep recursion. */
export const pumped = (samples, length) =>
  fc.constantFrom(...samples.map(piecesOf)).chain((pieces) =>
    fc
      .tuple(fc.nat(pieces.length), fc.oneof(fc.constantFrom(...signs), stretchOf(pieces)), fc.boolean())
      .map(([at, unit, isCut]) => ({
        before: pieces.slice(0, at).join(""),
        unit,
        times: Math.max(Math.floor((length - pieces.join("").length - 1) / unit.length), 1),
        after: isCut ? "!" : pieces.slice(at).join(""),
      })),
  );

/** A file with a few bytes overwritten, and perhaps its end lost. */
export function damaged(bytes) {
  const value = fc.oneof(fc.constantFrom(0, 1, 0x7f, 0xff), fc.nat(255));
  const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), value), { minLength: 1, maxLength: 4 });
  return fc.tuple(edits, fc.oneof(fc.constant(bytes.length), fc.nat(bytes.length))).map(([changes, length]) => {
    const copy = Buffer.from(bytes);
    for (const [at, byte] of changes) copy[at] = byte;
    return copy.subarray(0, length);
  });
}
