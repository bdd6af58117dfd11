/** Forced calls over seeded schemas, judged by another validator than the engine's own. */
import { Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";

const point = { type: "object", properties: { x: { type: "number" }, y: { type: "number" } }, required: ["x", "y"] };
const shape = (kind: string, size: string) => ({
  type: "object",
  properties: { kind: { const: kind }, [size]: { type: "integer", minimum: 1 } },
  required: ["kind", size],
  additionalProperties: false,
});
const folder = {
  type: "object",
  properties: { name: { type: "string" }, parent: { $ref: "#/$defs/folder" } },
  required: ["name"],
};

const fields = {
  city: { type: "string" },
  note: { type: ["string", "null"], maxLength: 30 },
  title: { type: "string", minLength: 5, maxLength: 40 },
  code: { type: "string", pattern: "^[A-Z]{3}-\\d{2,4}$" },
  reference: { type: "string", pattern: "\\d+", maxLength: 50_000 },
  unit: { enum: ["celsius", "fahrenheit", null] },
  urgent: { type: "boolean" },
  guests: { type: "integer", minimum: 1, maximum: 12 },
  minutes: { type: "integer", multipleOf: 15, exclusiveMinimum: 0 },
  latitude: { type: "number", minimum: -90, exclusiveMaximum: 90 },
  day: { type: "string", format: "date" },
  starts: { type: "string", format: "date-time" },
  email: { type: "string", format: "email" },
  link: { type: "string", format: "uri" },
  id: { anyOf: [{ type: "integer" }, { type: "string", format: "uuid" }] },
  tags: { type: "array", items: { type: "string" }, minItems: 1, maxItems: 3 },
  pair: { type: "array", prefixItems: [{ type: "string" }, { type: "integer" }], items: false, minItems: 2 },
  route: { type: "array", items: point, maxItems: 2 },
  shape: { oneOf: [shape("circle", "radius"), shape("square", "side")] },
  place: { allOf: [point, { properties: { label: { type: "string" } }, required: ["label"] }] },
  scores: { type: "object", additionalProperties: { type: "integer" } },
  folder: { $ref: "#/$defs/folder" },
  anything: {},
};

const tool = fc
  .tuple(fc.shuffledSubarray(Object.entries(fields), { minLength: 1, maxLength: 4 }), fc.nat(2))
  .map(([entries, optional]) => ({
    type: "object",
    properties: Object.fromEntries(entries),
    required: entries.slice(0, Math.max(1, entries.length - optional)).map(([name]) => name),
    additionalProperties: false,
    ...(entries.some(([name]) => name === "folder") && { $defs: { folder } }),
  }));

const asks = ["hello", "Book a table for four in Oslo on 3 May 2027.", "Write a poem.", 'Tell "Zoë" 🦉 the news.'];

export async function forcedCalls(count: number): Promise<Omit<ModelRequest, "model">[]> {
  const cases = fc.record({
    schemas: fc.array(tool, { minLength: 1, maxLength: 2 }),
    text: fc.constantFrom(...asks),
    temperature: fc.constantFrom(0, 0.8, 1.5),
    tool_choice: fc.constantFrom<ModelRequest["tool_choice"]>("required", { name: "book" }),
  });
  return (await fc.sample(fc.noBias(cases), { seed: 1, numRuns: count })).map(
    ({ schemas, text, ...options }, seed) => ({
      ...options,
      seed,
      max_tokens: 200,
      messages: [{ role: "user", parts: [{ type: "text", text }] }],
      // Not strict, so that the engine's own check cannot stand in for the grammar.
      tools: schemas.map((parameters, index) => ({ name: index === 0 ? "book" : "look_up", parameters })),
    }),
  );
}

export function judge(
  { tools = [] }: Pick<ModelRequest, "tools">,
  chunks: ModelChunk[],
): "valid" | "cut off" | "invalid" {
  const finish = chunks.find((chunk) => chunk.type === "finish");
  if (finish?.reason === "length") return "cut off";
  const calls = chunks.filter((chunk) => chunk.type === "tool_call_start");
  const valid = calls.every(({ id, name }) => {
    const schema = tools.find((declared) => declared.name === name)?.parameters ?? false;
    const text = chunks.map((chunk) => (chunk.type === "tool_call_delta" && chunk.id === id ? chunk.arguments : ""));
    try {
      return new Validator(structuredClone(schema), "2020-12").validate(JSON.parse(text.join(""))).valid;
    } catch {
      return false;
    }
  });
  return finish?.reason === "tool_calls" && calls.length > 0 && valid ? "valid" : "invalid";
}
