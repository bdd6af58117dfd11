/** Passes streamed text on up to the first of some strings, wherever the pieces split it. */
export class StopScanner {
  /** The string that was found, and the text that followed it in the same piece. */
  found: { stop: string; rest: string } | undefined;
  readonly #stops: string[];
  #held = "";

  constructor(stops: string[]) {
    this.#stops = stops.filter(Boolean);
  }

  get holding(): boolean {
    return this.#held !== "";
  }

  /** Returns the text that is now known to come before any stop. */
  read(piece: string): string {
    if (this.found) return "";
    const text = this.release() + piece;
    // The stop that ends first wins, as it would if the text came a character at a time.
    const [first] = this.#stops
      .map((stop) => ({ stop, start: text.indexOf(stop) }))
      .filter(({ start }) => start >= 0)
      .sort((a, b) => a.start + a.stop.length - (b.start + b.stop.length) || a.start - b.start);
    if (first) {
      this.found = { stop: first.stop, rest: text.slice(first.start + first.stop.length) };
      return text.slice(0, first.start);
    }
    let safe = 0;
    while (safe < text.length && !this.#stops.some((stop) => stop.startsWith(text.slice(safe)))) safe++;
    this.#held = text.slice(safe);
    return text.slice(0, safe);
  }

  /** Gives up what was held as the possible beginning of a stop. */
  release(): string {
    const held = this.#held;
    this.#held = "";
    return held;
  }
}
