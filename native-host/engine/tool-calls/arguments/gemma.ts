/** JSON with bare keys, and with strings that lie unescaped between two of one token. */
import { StopScanner } from "../../answer/stop-scanner.ts";
import { json } from "../../schema/notation.ts";
import type { ArgumentForm, ArgumentReader } from "../syntax.ts";
import { escapeJson } from "./json.ts";

const quote = '<|"|>';
const bareKey = String.raw`^[^\s<:,{}\[\]][^\n<:,{}\[\]]*$`;

const spellKey = (key: string): string => (new RegExp(bareKey).test(key) ? key : spell(key));

function spell(value: unknown): string {
  if (typeof value === "string") return quote + value + quote;
  if (Array.isArray(value)) return `[${value.map(spell).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${spellKey(key)}:${spell(item)}`)
    .join(",")}}`;
}

export const gemmaArguments: ArgumentForm = {
  notation: {
    name: "gemma",
    strings: { name: "gemma", quote, escaped: false, forbidden: quote },
    keys: { name: "gemma key", quote: "", escaped: false, pattern: bareKey },
    spell: (value) => [spell(value)],
    spellKey,
    object: json.object,
    sortsKeys: true,
  },
  reader: () => new GemmaReader(),
};

class GemmaReader implements ArgumentReader {
  ended = false;
  readonly #open: string[] = [];
  #state: "before_key" | "key" | "value" = "value";
  #openingQuote = "";
  #string: StopScanner | undefined;

  read(character: string): string {
    if (this.#string) {
      const text = escapeJson(this.#string.read(character));
      if (!this.#string.found) return text;
      this.#string = undefined;
      return `${text}"`;
    }
    if (this.#openingQuote || character === quote[0]) return this.#readOpeningQuote(character);
    if (this.#state === "key") {
      if (character !== ":") return escapeJson(character);
      this.#state = "value";
      return '":';
    }
    if (/\s/.test(character)) return "";
    if (this.#state === "before_key" && character !== "}") {
      this.#state = "key";
      return `"${escapeJson(character)}`;
    }
    if ("{[".includes(character)) this.#open.push(character);
    if ("}]".includes(character)) this.#open.pop();
    this.#state = "{,".includes(character) && this.#open.at(-1) === "{" ? "before_key" : "value";
    this.ended = this.#open.length === 0;
    return character;
  }

  #readOpeningQuote(character: string): string {
    this.#openingQuote += character;
    if (this.#openingQuote !== quote) return "";
    this.#openingQuote = "";
    this.#string = new StopScanner([quote]);
    this.#state = "value";
    return '"';
  }
}
