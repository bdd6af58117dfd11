import { AhoCorasick } from "@monyone/aho-corasick";
import { cutsWord } from "../../contracts/privacy.ts";
import { type Entry, media, placeholderOf } from "./placeholders.ts";

/** Whether a value found here is to be replaced inside longer words too. "Ann" is not, or "Annual" would be cut up. */
export function goesAnywhere(text: string, start: number, end: number): boolean {
  return cutsWord(text, start) || cutsWord(text, end) || (end - start >= 8 && /[\d@]/.test(text.slice(start, end)));
}

type Hit = { start: number; end: number; entry: Entry };

/** Finds and replaces every value that is to be hidden, in one pass over a text. */
export class Mask {
  readonly #entries: Map<string, Entry>;
  readonly #search: AhoCorasick;

  constructor(entries: Entry[]) {
    const hidden = entries.filter(({ state, category }) => state !== "sent" && category !== media);
    this.#entries = new Map(hidden.map((entry) => [entry.value, entry]));
    this.#search = new AhoCorasick([...this.#entries.keys()]);
  }

  /** The leftmost first, and of those that begin together the longest. */
  find(text: string): Hit[] {
    const hits = this.#search.matchInText(text).flatMap(({ keyword, begin: start, end }) => {
      const entry = this.#entries.get(keyword);
      return entry && (entry.anywhere || !(cutsWord(text, start) || cutsWord(text, end))) ? { start, end, entry } : [];
    });
    return hits.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  apply(text: string): string {
    let masked = "";
    let done = 0;
    for (const { start, end, entry } of this.find(text)) {
      // One that only overlaps the last is hidden whole too, so none of it shows.
      if (end <= done) continue;
      masked += text.slice(done, start) + placeholderOf(entry);
      done = end;
    }
    return masked + text.slice(done);
  }
}
