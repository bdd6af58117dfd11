/** An element for each argument. A string stands in it as it is, and any other value as JSON. */
import { StopScanner } from "../../answer/stop-scanner.ts";
import { literal } from "../../grammar/grammar.ts";
import { Alternatives, collect } from "../../schema/alternatives.ts";
import { listedValues, typeOf, typesOf } from "../../schema/compile-schema.ts";
import { json, type Notation } from "../../schema/notation.ts";
import { propertiesOf } from "../../schema/objects.ts";
import { readSchema, type TypeName } from "../../schema/read-schema.ts";
import type { ArgumentForm, ArgumentReader } from "../syntax.ts";
import { escapeJson } from "./json.ts";

const endTag = "</parameter>";
const lastTag = "</function>";

/** Some templates print a constant as Python does, and their models have learnt it. */
const python = new Map<unknown, string>([
  [true, "True"],
  [false, "False"],
  [null, "None"],
]);

const value: Notation = {
  ...json,
  name: "xml value",
  strings: { name: "xml", quote: "", escaped: false, forbidden: endTag },
  spell: (constant) =>
    typeof constant === "string" ? [constant] : [JSON.stringify(constant), python.get(constant) ?? []].flat(),
  inner: json,
};

const element = (key: string, item: unknown): string => `<parameter=${key}>\n${value.spell(item)[0]}\n${endTag}\n`;

export const xmlArguments: ArgumentForm = {
  notation: {
    ...json,
    name: "xml",
    keys: { name: "xml key", quote: "", escaped: false, pattern: String.raw`^[^<>\n]+$` },
    spell: (constant) => [
      Object.entries(constant ?? {})
        .map(([key, item]) => element(key, item))
        .join("") + lastTag,
    ],
    spellKey: (key) => key,
    object: {
      open: "",
      separator: "",
      close: literal(lastTag),
      empty: literal(lastTag),
      member: (key, item) => ['"<parameter="', key, literal(">\n"), item, '"\\n"?', literal(`${endTag}\n`)],
    },
    inner: value,
  },
  reader: (parameters) => new XmlReader(parameters),
};

class XmlReader implements ArgumentReader {
  ended = false;
  readonly #parameters: Record<string, unknown>;
  #markup = "";
  #before = "{";
  #value: { end: StopScanner; types: Set<TypeName>; text: string } | undefined;

  constructor(parameters: Record<string, unknown>) {
    this.#parameters = parameters;
  }

  read(character: string): string {
    if (!this.#value) return this.#readMarkup(character);
    const { end, types } = this.#value;
    const text = end.read(character);
    // Only a string can be passed on before its end shows what it is.
    const streams = isAlwaysString(types);
    this.#value.text += streams ? "" : text;
    const whole = this.#value.text;
    if (end.found) this.#value = undefined;
    if (streams) return escapeJson(text) + (end.found ? '"' : "");
    return end.found ? toJson(whole, types) : "";
  }

  #readMarkup(character: string): string {
    this.#markup += character;
    this.ended = this.#markup.trim() === lastTag;
    if (this.ended) return this.#before === "{" ? "{}" : "}";
    const key = /<parameter=(.*)>\n$/s.exec(this.#markup)?.[1];
    if (key === undefined) return "";
    const types = typesAt(key, this.#parameters);
    const text = `${this.#before}${JSON.stringify(key)}:${isAlwaysString(types) ? '"' : ""}`;
    this.#value = { end: new StopScanner([`\n${endTag}`, endTag]), types, text: "" };
    this.#markup = "";
    this.#before = ",";
    return text;
  }
}

function isAlwaysString(types: Set<TypeName>): boolean {
  return types.size === 1 && types.has("string");
}

function typesAt(key: string, parameters: Record<string, unknown>): Set<TypeName> {
  const document = readSchema(parameters, "parameters");
  const alternatives = new Alternatives(document, () => {});
  const values = alternatives.of([document.root, { $comment: "", required: [key] }]).flatMap((all) => {
    const property = propertiesOf(all).find(({ name }) => name === key);
    return alternatives.of(property?.schemas ?? []);
  });
  return new Set(
    values.flatMap((all) => (collect(all, "enum").length > 0 ? listedValues(all).map(typeOf) : typesOf(all))),
  );
}

/** Text that could be a string or another of the argument's types is taken as the other. */
function toJson(text: string, types: Set<TypeName>): string {
  const constant = [...python].find(([, spelling]) => spelling === text);
  const candidate = constant ? JSON.stringify(constant[0]) : text;
  try {
    const type = typeOf(JSON.parse(candidate));
    if (type !== "string" && types.has(type)) return candidate;
  } catch {
    // It is not JSON, so it is a string.
  }
  return JSON.stringify(text);
}
