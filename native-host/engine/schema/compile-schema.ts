import { isDeepStrictEqual } from "node:util";
import type { Grammar, Sequence } from "../grammar/grammar.ts";
import { type Alternative, collect } from "./alternatives.ts";
import { arrayRule } from "./arrays.ts";
import { Compilation, type Place } from "./compilation.ts";
import type { Notation } from "./notation.ts";
import { numberRule } from "./numbers.ts";
import { objectRule, propertiesOf } from "./objects.ts";
import { type Keywords, type Schema, type SchemaDocument, type TypeName, typeNames } from "./read-schema.ts";
import { stringRule } from "./strings.ts";

const mostReadings = 64;

const beyondGrammars = [
  ...(["not", "if", "uniqueItems", "contains", "unevaluatedItems", "minProperties", "maxProperties"] as const),
  ...(["patternProperties", "unevaluatedProperties", "dependentRequired", "dependentSchemas"] as const),
];
const harmlessBesideEnum = new Set(["$comment", "$ref", "type", "enum", "allOf", "anyOf", "oneOf"]);
const anObject: Keywords = { $comment: "an object", type: ["object"] };

export type CompiledSchema = {
  rule: number;
  /** The keywords that the grammar does not fully hold. Complete once the grammar is. */
  loosened: Set<string>;
};

export function compileSchema(
  grammar: Grammar,
  document: SchemaDocument,
  notation: Notation,
  asArguments = false,
): CompiledSchema {
  const compilation = new Compilation(grammar, document, valueRule);
  const schemas = asArguments ? [document.root, anObject] : [document.root];
  const rule = valueRule(compilation, schemas, { notation, readings: 1, outermost: asArguments });
  return { rule, loosened: compilation.loosened };
}

function valueRule(compilation: Compilation, schemas: Schema[], place: Place): number {
  const { grammar } = compilation;
  const paths = new Set(
    schemas.filter((schema) => schema !== true).map((schema) => (schema === false ? "" : schema.$comment)),
  );
  const key = JSON.stringify([
    place.notation.name,
    paths.size > 0 && place.readings,
    place.outermost,
    ...[...paths].sort(),
  ]);
  return grammar.named(`value ${key}`, () => {
    let alternatives = compilation.alternatives.of(schemas);
    if (compilation.spent && paths.size > 0) {
      compilation.loosen("size");
      alternatives = [place.outermost ? [anObject] : []];
    }
    for (const all of alternatives) noteLoosened(compilation, all, alternatives);
    const unlisted = alternatives.filter((all) => collect(all, "enum").length === 0);
    const ofType = (type: TypeName): Alternative[] => unlisted.filter((all) => typesOf(all).includes(type));
    const constants = [
      ...alternatives.flatMap(listedValues),
      ...(ofType("null").length > 0 ? [null] : []),
      ...(ofType("boolean").length > 0 ? [true, false] : []),
    ];
    const branches = (options: Alternative[], overlap: number, rule: typeof arrayRule): number[] => {
      const readings = place.readings * overlap;
      if (readings <= mostReadings) return options.map((all) => rule(compilation, all, { ...place, readings }));
      compilation.loosen("anyOf");
      return [rule(compilation, [], place)];
    };
    const rules = [
      grammar.choice([...new Set(constants.flatMap(place.notation.spell))].map((spelling) => [spelling])),
      ...branches(ofType("integer"), ofType("integer").length, (_, all) =>
        numberRule(compilation, all, !typesOf(all).includes("number")),
      ),
      ...branches(ofType("string"), ofType("string").length, (_, all) =>
        stringRule(compilation, all, place.notation.strings),
      ),
      ...branches(ofType("array"), ofType("array").length, arrayRule),
      ...branches(ofType("object"), mostAlike(compilation, ofType("object"), place), objectRule),
    ];
    return [...new Set(rules)].map((rule): Sequence => [rule]);
  });
}

/** Whatever may be a number may be an integer. A schema with properties or items and no type means the obvious. */
export function typesOf(all: Alternative): TypeName[] {
  const declared = collect(all, "type");
  if (declared.length === 0 && collect(all, "properties").length > 0) return ["object"];
  if (declared.length === 0 && all.some(({ items, prefixItems }) => items ?? prefixItems)) return ["array"];
  return typeNames.filter((type) =>
    declared.every((names) => names.includes(type) || (type === "integer" && names.includes("number"))),
  );
}

export function typeOf(value: unknown): TypeName {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : (typeof value as TypeName);
}

export function listedValues(all: Alternative): unknown[] {
  const [values = [], ...others] = collect(all, "enum");
  const types = typesOf(all);
  return values.filter(
    (value) =>
      types.includes(typeOf(value)) && others.every((list) => list.some((one) => isDeepStrictEqual(one, value))),
  );
}

function noteLoosened(compilation: Compilation, all: Alternative, siblings: Alternative[]): void {
  const listed = collect(all, "enum").length > 0;
  for (const node of all) {
    for (const keyword of beyondGrammars) if (node[keyword]) compilation.loosen(keyword);
    if (node.oneOf && siblings.length > 1) compilation.loosen("oneOf");
    if (!listed) continue;
    for (const keyword of Object.keys(node)) if (!harmlessBesideEnum.has(keyword)) compilation.loosen(keyword);
  }
}

/** How many of a union's objects can still match once their first property, or its constant value, is written. */
function mostAlike(compilation: Compilation, options: Alternative[], place: Place): number {
  if (options.length < 2 || place.outermost) return options.length;
  const marks = options.map((all) => {
    const [first] = propertiesOf(all, place.notation);
    const values = compilation.alternatives.of(first?.schemas ?? []);
    const constant = values.every((one) => collect(one, "enum").length > 0);
    const spellings = constant
      ? new Set(values.flatMap(listedValues).map((value) => JSON.stringify(value)))
      : undefined;
    return first?.required ? { name: first.name, spellings } : undefined;
  });
  const alike = (one: (typeof marks)[number], other: (typeof marks)[number]): boolean =>
    !one || !other || (one.name === other.name && !(one.spellings && other.spellings?.isDisjointFrom(one.spellings)));
  return Math.max(...marks.map((one) => marks.filter((other) => alike(one, other)).length));
}
