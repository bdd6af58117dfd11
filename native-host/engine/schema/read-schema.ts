/** Checks a JSON Schema of any draft, and restates it in draft 2020-12 with only the keywords that constrain. */
import { unescape as unescapeUrl } from "node:querystring";
import { z } from "zod";
import { jsonObject } from "../../../contracts/model-port.ts";
import { refuse } from "../check-request.ts";
import { formatPatterns } from "./formats.ts";
import { toRegExp } from "./patterns.ts";

const mostCharacters = 1_000_000;
export const deepestSchema = 64;

const count = z.number().nonnegative().refine(Number.isInteger, "Expected a whole number");
const typeName = z.enum(["null", "boolean", "integer", "number", "string", "array", "object"]);
export type TypeName = z.infer<typeof typeName>;
export const typeNames = typeName.options;

const plainKeywords = z
  .object({
    type: z.preprocess((type) => [type].flat(), z.array(typeName)),
    enum: z.array(z.unknown()),
    minimum: z.number(),
    maximum: z.number(),
    exclusiveMinimum: z.number(),
    exclusiveMaximum: z.number(),
    multipleOf: z.number().positive(),
    minLength: count,
    maxLength: count,
    pattern: z.string(),
    format: z.string(),
    minItems: count,
    maxItems: count,
    uniqueItems: z.boolean(),
    minContains: count,
    maxContains: count,
    required: z.array(z.string()),
    minProperties: count,
    maxProperties: count,
    dependentRequired: z.record(z.string(), z.array(z.string())),
    $ref: z.string(),
  })
  .partial();

const single = [
  ...(["items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties"] as const),
  ...(["propertyNames", "not", "if", "then", "else"] as const),
];
const lists = ["allOf", "anyOf", "oneOf", "prefixItems"] as const;
const maps = ["properties", "patternProperties", "dependentSchemas"] as const;

/** `$comment` holds the path at which the caller wrote it, which also tells it from every other. */
export type Keywords = z.infer<typeof plainKeywords> & { $comment: string } & {
  [Key in (typeof single)[number]]?: Schema;
} & { [Key in (typeof lists)[number]]?: Schema[] } & { [Key in (typeof maps)[number]]?: Record<string, Schema> };
export type Schema = Keywords | boolean;

/** Every `$ref` in it is a key of `targets`. */
export type SchemaDocument = { param: string; root: Schema; targets: Map<string, Schema> };

type Path = (string | number)[];
type Located = { value: unknown; path: Path };

export function readSchema(source: Record<string, unknown>, param: string): SchemaDocument {
  const named = indexNames(source, param);
  if (JSON.stringify(source).length > mostCharacters) refuse(param, "A schema may have a million characters at most.");
  const where = (path: Path): string => z.core.toDotPath(["_", ...path]).replace("_", param);
  const wanted = new Map<string, Located & { key: string }>();

  function parse<Type extends z.ZodType>(type: Type, value: unknown, path: Path): z.output<Type> {
    const { data, error } = type.safeParse(value);
    const [issue] = error?.issues ?? [];
    return issue
      ? refuse(where([...path, ...issue.path.slice(0, 1).map(String)]), `${issue.message}.`)
      : (data as z.output<Type>);
  }

  function link(reference: string, path: Path): string {
    const target =
      locate(reference, named) ?? refuse(where(path), `"${reference}" is not in this schema. Put it under $defs.`);
    const entry = wanted.get(where(target.path)) ?? { ...target, key: `#/$defs/${wanted.size}` };
    wanted.set(where(target.path), entry);
    return entry.key;
  }

  function checkPattern(pattern: string, path: Path): void {
    try {
      toRegExp(pattern);
    } catch (error) {
      refuse(where(path), `${(error as Error).message}. Write it as a JavaScript regular expression.`);
    }
  }

  function read(value: unknown, path: Path): Schema {
    if (typeof value === "boolean") return value;
    const given = modernize(parse(jsonObject, value, path));
    const node: Keywords = { ...parse(plainKeywords, given, path), $comment: where(path) };
    for (const key of single) if (key in given) node[key] = read(given[key], [...path, key]);
    for (const key of lists.filter((key) => key in given)) {
      const items = parse(z.array(z.unknown()), given[key], [...path, key]);
      node[key] = items.map((item, index) => read(item, [...path, key, index]));
    }
    for (const key of maps.filter((key) => key in given)) {
      const entries = Object.entries(parse(jsonObject, given[key], [...path, key]));
      node[key] = Object.fromEntries(entries.map(([name, item]) => [name, read(item, [...path, key, name])]));
    }
    if (node.$ref !== undefined) node.$ref = link(node.$ref, [...path, "$ref"]);
    if (node.pattern !== undefined) checkPattern(node.pattern, [...path, "pattern"]);
    for (const pattern of Object.keys(node.patternProperties ?? {}))
      checkPattern(pattern, [...path, "patternProperties"]);
    if (!formatPatterns.has(node.format ?? "")) delete node.format;
    return [node.enum, node.type, node.anyOf, node.oneOf].some((options) => options?.length === 0) ? false : node;
  }

  const root = read(source, []);
  const targets = new Map<string, Schema>();
  for (const { key, value, path } of wanted.values()) targets.set(key, read(value, path));
  return { param, root, targets };
}

/** Older drafts and OpenAPI spell some keywords differently, and some generators write null for a keyword left out. */
function modernize(source: Record<string, unknown>): Record<string, unknown> {
  const node = Object.fromEntries(Object.entries(source).filter(([, value]) => value !== null));
  if ("const" in source) {
    const spelling = JSON.stringify(source.const);
    node.enum = Array.isArray(node.enum) ? node.enum.filter((one) => JSON.stringify(one) === spelling) : [source.const];
  }
  if (node.nullable === true && node.type) node.type = [node.type, "null"].flat();
  if (Array.isArray(node.items)) Object.assign(node, { prefixItems: node.items, items: node.additionalItems ?? true });
  for (const [bound, exclusive] of [
    ["minimum", "exclusiveMinimum"],
    ["maximum", "exclusiveMaximum"],
  ] as const) {
    if (typeof node[exclusive] === "boolean") node[exclusive] = node[exclusive] ? node[bound] : undefined;
  }
  for (const [name, needs] of Object.entries(node.dependencies ?? {})) {
    const key = Array.isArray(needs) ? "dependentRequired" : "dependentSchemas";
    node[key] = Object.assign({}, node[key], { [name]: needs });
  }
  return node;
}

/** The places that a `$ref` can name without a pointer. The walk also refuses nesting that would exhaust the stack. */
function indexNames(source: object, param: string): Map<string, Located> {
  const named = new Map<string, Located>([["", { value: source, path: [] }]]);
  const visit = (value: unknown, path: Path): void => {
    if (typeof value !== "object" || value === null) return;
    if (path.length > 2 * deepestSchema) refuse(param, `A schema may nest ${deepestSchema} deep at most. Flatten it.`);
    for (const [key, item] of Object.entries(value)) {
      if (typeof item === "string" && key === "$id") named.set(item, { value, path });
      if (typeof item === "string" && key === "$anchor") named.set(`#${item}`, { value, path });
      visit(item, [...path, key]);
    }
  };
  visit(source, []);
  return named;
}

function locate(reference: string, named: Map<string, Located>): Located | undefined {
  if (named.has(reference)) return named.get(reference);
  const [base = "", pointer = ""] = reference.split("#");
  let place = /^(\/|$)/.test(pointer) ? named.get(base) : undefined;
  for (const step of pointer.split("/").slice(1)) {
    const key = unescapeUrl(step).replaceAll("~1", "/").replaceAll("~0", "~");
    if (!place || !Object.hasOwn(Object(place.value), key)) return undefined;
    place = { value: (place.value as Record<string, unknown>)[key], path: [...place.path, key] };
  }
  return place;
}
