import { json } from "../../schema/notation.ts";
import type { ArgumentForm, ArgumentReader } from "../syntax.ts";

export const jsonArguments: ArgumentForm = { notation: json, reader: () => new JsonReader() };

/** Passes JSON on as it is, and follows it far enough to know where the object ends. */
class JsonReader implements ArgumentReader {
  ended = false;
  #depth = 0;
  #inString = false;
  #escaped = false;

  read(character: string): string {
    if (this.#depth === 0 && character !== "{") return "";
    if (this.#escaped) this.#escaped = false;
    else if (character === '"') this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = character === "\\";
    else if (character === "{") this.#depth++;
    else if (character === "}") this.ended = --this.#depth === 0;
    return character;
  }
}

/** Text as it stands between JSON's quotes. */
export function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
