import { Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answerGrammar } from "../../native-host/engine/grammar/answer-grammar.ts";
import { formatPatterns } from "../../native-host/engine/schema/formats.ts";
import { findFault } from "../../native-host/engine/schema/validate.ts";
import { hermes } from "../../native-host/engine/tool-calls/families.ts";
import { matcher } from "./gbnf.ts";

type Schema = Record<string, unknown>;

function compile(schema: Schema) {
  const shape = { tools: [], opening: "text" as const, response_format: { schema } };
  const { gbnf, format } = answerGrammar(shape, { syntax: hermes, reasoningTags: undefined });
  if (!format) throw new Error("There is no format.");
  const fitsText = matcher(gbnf);
  return {
    fitsText,
    fits: (value: unknown) => fitsText(JSON.stringify(value)),
    fault: (value: unknown) => findFault(format.document, JSON.stringify(value)),
    loosened: [...format.loosened],
  };
}

const tree = { properties: { name: { type: "string" }, children: { items: { $ref: "#" } } }, required: ["name"] };
const pet = (kind: string, more: Schema) => ({ properties: { kind: { const: kind }, ...more }, required: ["kind"] });

test.each<[Schema, unknown[], unknown[]]>([
  [{}, [null, 1.5e21, "a\n", [[], {}], { a: { b: true } }], []],
  [{ type: ["string", "null"] }, ["a", null], [1]],
  [{ type: "integer", nullable: true, minimum: 0, exclusiveMinimum: true }, [1, null], [0, 1.5]],
  [{ enum: ["a", "ab", 1, 12, null, { a: [1] }] }, ["a", "ab", 1, 12, null, { a: [1] }], ["b", 2]],
  [{ properties: { a: {}, b: {}, c: {} }, required: ["b"] }, [{ b: 1 }, { a: 1, b: 1 }, { b: 1, c: 1 }], [{ a: 1 }]],
  [
    { properties: { a: { type: "null" } }, additionalProperties: { type: "integer" } },
    [{ a: null, ab: 1 }, {}],
    [{ a: 1 }],
  ],
  [{ type: "object", propertyNames: { pattern: "^x" } }, [{ x1: 1 }], [{ y: 1 }]],
  [tree, [{ name: "a", children: [{ name: "b", children: [] }] }], [{ name: "a", children: [{}] }]],
  [{ $ref: "#/definitions/a~1b", definitions: { "a/b": { type: "boolean" } } }, [true], [1]],
  [
    { allOf: [{ properties: { a: { minimum: 1 } } }, { properties: { a: { maximum: 2 }, b: {} }, required: ["b"] }] },
    [{ a: 2, b: 0 }],
    [{ a: 3, b: 0 }, { a: 1 }],
  ],
  [
    { oneOf: [pet("cat", { lives: { type: "integer" } }), pet("dog", {})] },
    [{ kind: "cat", lives: 9 }, { kind: "dog" }],
    [{ kind: "cat", lives: "" }],
  ],
  [
    { items: [{ type: "string" }, { type: "number" }], additionalItems: false, minItems: 2 },
    [["a", 1]],
    [["a"], [1, 1], ["a", 1, 1]],
  ],
  [{ type: "string", minLength: 2, maxLength: 3 }, ["🦉🦉🦉", '"\n'], ["a", "abcd"]],
  [{ type: "string", pattern: "\\d+" }, ["a1b"], ["ab"]],
  [{ type: "string", pattern: "(^a\\-$|^\\\\.$)" }, ["a-", '\\"'], ["a-a", "\\"]],
  [{ type: "number", minimum: -90, maximum: 90 }, [-90, 59.913868, 0], [90.01, -100]],
  [{ type: "number", multipleOf: 0.01, maximum: 1e21 }, [0.07, 12], [0.001]],
  [{ type: "string", format: "date" }, ["2024-02-29", "2000-02-29"], ["2023-02-29", "1900-02-29", "2024-04-31"]],
  [{ properties: { a: { enum: [] }, b: {} } }, [{ b: 1 }], [{ a: 1 }]],
])("%j takes every valid form and no other", (schema, valid, invalid) => {
  const { fits, fitsText, fault } = compile(schema);
  expect(valid.filter((value) => !fits(value) || fault(value))).toEqual([]);
  expect(invalid.filter((value) => fits(value) || !fault(value))).toEqual([]);
  if (!schema.enum) expect(valid.filter((value) => !fitsText(JSON.stringify(value, null, 2)))).toEqual([]);
});

describe("the grammar and an independent validator agree", () => {
  const some = <Shape extends Record<string, fc.Arbitrary<unknown>>>(shape: Shape, ...requiredKeys: (keyof Shape)[]) =>
    fc.record(shape, { requiredKeys, noNullPrototype: true }) as fc.Arbitrary<Schema>;
  const numbers = fc.constantFrom(-120, -10, -9.5, -1, -0.25, 0, 0.05, 0.5, 1, 3, 9, 9.99, 10, 12, 99, 100, 100.5, 1e6);
  const texts = fc.string({ unit: fc.constantFrom("a", "b", "1", '"', "\n", "🦉"), maxLength: 3 });
  const scalars = fc.oneof(numbers, texts, fc.constantFrom(null, true, false));
  const small = fc.nat(3);
  const bounds = { minimum: numbers, exclusiveMinimum: numbers, maximum: numbers, exclusiveMaximum: numbers };
  const numeric = some(
    { type: fc.constantFrom("integer", "number"), ...bounds, multipleOf: fc.constantFrom(1, 3) },
    "type",
  );
  const patterns = fc.constantFrom("^a", "b$", "\\d", "^(a|b1)*$", '^[^"]+$', "^.{2}$", "a|^$");
  const { schema, value } = fc.letrec<{ schema: Schema; value: unknown }>((tie) => {
    const inner = tie("schema");
    const list = fc.array(inner, { minLength: 1, maxLength: 2 });
    // Keys come in the schema's order, with undeclared ones last, as the grammar writes them.
    const properties = some({ a: inner, b: inner }, "a", "b");
    const open = fc.oneof(fc.boolean(), inner);
    return {
      schema: fc.oneof(
        { maxDepth: 2 },
        fc.oneof(
          fc.constant({}),
          some({ type: fc.subarray(["null", "boolean", "integer", "string"], { minLength: 1 }) }, "type"),
          some({ enum: fc.array(scalars, { minLength: 1, maxLength: 4 }) }, "enum"),
          some({ type: fc.constant("string"), minLength: small, maxLength: small, pattern: patterns }, "type"),
          numeric,
        ),
        some({ type: fc.constant("array"), items: inner, prefixItems: list, minItems: small, maxItems: small }, "type"),
        some(
          { type: fc.constant("object"), properties, required: fc.subarray(["a", "b"]), additionalProperties: open },
          "type",
          "properties",
          "additionalProperties",
        ),
        some({ anyOf: list }, "anyOf"),
        some({ allOf: list }, "allOf"),
      ),
      value: fc.oneof(
        { maxDepth: 2 },
        scalars,
        fc.array(tie("value"), { maxLength: 3 }),
        some({ a: tie("value"), b: tie("value"), c: tie("value") }),
      ),
    };
  });

  test.each([
    ["on schemas of every kind", schema, value],
    ["on bounded numbers", numeric, numbers],
  ])("%s", (_, schemas, values) => {
    const verdicts = { true: 0, false: 0 };
    fc.assert(
      fc.property(schemas, fc.array(values, { minLength: 30, maxLength: 30 }), (given, samples) => {
        // The second branch keeps a schema that nothing fits from being refused.
        const whole = { anyOf: [given, { const: "unsampled" }] };
        const { fits, loosened } = compile(whole);
        const validator = new Validator(structuredClone(whole), "2020-12");
        for (const sample of samples) {
          const { valid } = validator.validate(sample);
          verdicts[`${valid}`]++;
          if (valid || loosened.length === 0) expect([sample, fits(sample)]).toEqual([sample, valid]);
        }
      }),
      { seed: 1, numRuns: 200 },
    );
    expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(200);
  });

  test.each([...formatPatterns])("on the format %s", async (format, [pattern = "", limit = ""]) => {
    const { fits, fault, loosened } = compile({ type: "string", format });
    expect(loosened).toEqual([]);
    const validator = new Validator({ format });
    const texts = fc.stringMatching(new RegExp(pattern)).filter((text) => new RegExp(limit).test(text));
    for (const text of await fc.sample(texts, { seed: 1, numRuns: 20 })) {
      expect([text, fits(text), fault(text), validator.validate(text).valid]).toEqual([text, true, undefined, true]);
    }
  });
});

test.each<[string, Schema, unknown, unknown]>([
  ["maxLength", { type: "string", maxLength: 50_000, pattern: "\\d+" }, "1".repeat(5000), "1".repeat(50_001)],
  ["pattern", { type: "string", pattern: "^(?!b)\\w+$" }, "ab", "ba"],
  ["pattern", { type: "string", pattern: "^(\\w+)-\\1$" }, "a-a", "a-b"],
  ["pattern", { type: "string", pattern: "^(a{1000}){1000}$|^b" }, "b", "a"],
  ["pattern", { type: "string", pattern: "a.{30}$" }, "a".repeat(31), "b"],
  ["minItems", { type: ["array", "null"], minItems: 1e9 }, null, []],
  ["uniqueItems", { type: "array", uniqueItems: true }, [1, 2], [1, 1]],
  ["oneOf", { oneOf: [{ type: "integer" }, { type: "number" }] }, 1.5, 1],
])("a %s that no grammar holds is loosened, and left to the validator", (keyword, schema, valid, invalid) => {
  const { fits, fault, loosened } = compile(schema);
  expect([loosened, fits(valid), fault(valid), fits(invalid)]).toEqual([[keyword], true, undefined, true]);
  expect(fault(invalid)).toContain("must");
});

test("a union that has more readings at every level stays quick to match", () => {
  const branch = (sign: string) => ({ properties: { left: { $ref: "#" }, sign: { const: sign } } });
  const { fits } = compile({ anyOf: [..."+-*/"].map(branch) });
  expect(fits(Array.from({ length: 40 }).reduce((left) => ({ left, sign: "+" }), {}))).toBe(true);
});

test("hundreds of optional properties, each with a long limit, still compile", () => {
  const properties = Array.from({ length: 400 }, (_, index) => [
    `p${index}`,
    { type: "string", maxLength: 3000 + index },
  ]);
  const { fits, loosened } = compile({ properties: Object.fromEntries(properties) });
  expect([fits({ p7: "a", p8: "a", p399: "a" }), fits({ p399: 1 }), loosened]).toEqual([true, false, ["maxLength"]]);
});

test("a pattern that backtracks without end is a miss, not a hang", () => {
  expect(compile({ pattern: "^(?=a)(a+)+$" }).fault(`${"a".repeat(60)}!`)).toContain("could not be checked");
});

test.each<[string, Schema]>([
  [".properties.a.pattern", { properties: { a: { pattern: "^(ab$" } } }],
  [".anyOf[1].type", { anyOf: [{}, { type: "text" }] }],
  [".items.minLength", { items: { minLength: -1 } }],
  [".properties.a", { properties: { a: "string" } }],
  [".$ref", { $ref: "other.json#/a" }],
  [".$defs.a", { $ref: "#/$defs/a", $defs: { a: { anyOf: [{ $ref: "#/$defs/a" }, {}] } } }],
  ["", { enum: [] }],
  ["", { type: "integer", minimum: 0.2, maximum: 0.8 }],
  ["", { properties: { next: { $ref: "#" } }, required: ["next"] }],
  ["", Array.from({ length: 5000 }).reduce<Schema>((items) => ({ items }), {})],
])("a bad schema is refused by its path: response_format.schema%s", (path, schema) => {
  expect(() => compile(schema)).toThrow(
    expect.objectContaining({ code: "invalid_request", param: `response_format.schema${path}` }),
  );
});
