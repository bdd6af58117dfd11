/** Requests made from an operation of the OpenAPI document: the least that it takes, with one thing wrong at a time. */

/** None of them names a real program, host or place. */
const texts = [
  "",
  " ",
  "\0",
  "\ud800",
  "é\n\"'<%_\\*(",
  "__proto__",
  "9999-99-99",
  "9".repeat(400),
  "y".repeat(300_000),
];
const numbers = [0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 1e300];
const strangers = [null, [], { constructor: 1 }, [[null]]];

const optionsOf = (schema) => schema.anyOf ?? schema.oneOf ?? [schema];

/** `known` has a good value for some fields, by their name or format. */
export function least(given, known, name = "") {
  const [schema] = optionsOf(given);
  if ("const" in schema || schema.enum) return schema.enum?.[0] ?? schema.const;
  switch ([schema.type].flat()[0]) {
    case "object":
      return Object.fromEntries(
        (schema.required ?? []).map((field) => [field, least(schema.properties?.[field] ?? {}, known, field)]),
      );
    case "array":
      return [least(schema.items ?? {}, known, name)];
    case "integer":
    case "number":
      return Math.max(schema.minimum ?? 1, 1);
    case "boolean":
      return false;
    default:
      return known[name] ?? known[schema.format] ?? "zq";
  }
}

/** Each value that a place is tried with, down to `depth` levels below it. */
export function* spoiled(given, known, depth, name = "") {
  yield* strangers;
  for (const schema of optionsOf(given).slice(0, 3)) {
    const [type] = [schema.type].flat();
    if (type === "string") yield* schema.enum ? ["zq"] : texts;
    if (type === "integer" || type === "number") yield* numbers;
    if (type === "array" && depth > 0) {
      yield Array(5000).fill(least(schema.items ?? {}, known, name));
      for (const item of spoiled(schema.items ?? {}, known, depth - 1, name)) yield [item];
    }
    if (type !== "object" || depth === 0) continue;
    const base = least(schema, known);
    for (const [field, inner] of Object.entries(schema.properties ?? {})) {
      for (const value of spoiled(inner, known, depth - 1, field)) yield { ...base, [field]: value };
    }
    if (typeof schema.additionalProperties === "object") {
      for (const key of texts) yield { [key]: least(schema.additionalProperties, known) };
    }
  }
}

export const segments = ["zq", "%00", "%E0%A4", "..%2F..%2Fzq", "__proto__", "%ED%A0%80", "1e999", "y".repeat(5000)];
export const queryValues = [
  "",
  "-1",
  "0.5",
  "1e300",
  "9007199254740991",
  "%00",
  "%22*(",
  "%25_%5C",
  "9999-99-99",
  "y".repeat(5000),
];

export const brokenBodies = [
  "{",
  "nul",
  Buffer.from([0xff, 0xfe, 0x00, 0x80]),
  `${"[".repeat(100_000)}${"]".repeat(100_000)}`,
  '{"__proto__": {"admin": true}, "constructor": {"prototype": 1}}',
];
export const oversized = Buffer.alloc(33 * 2 ** 20, " ");
