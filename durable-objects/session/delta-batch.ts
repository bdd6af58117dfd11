type Delta = Record<"text" | "reasoning", string>;

// A durable write costs about 10 ms, so tokens are stored a few at a time.
const intervalMs = 80;

/** Passes the first token on at once, and later ones at most once an interval. */
export class DeltaBatch {
  readonly #store: (delta: Delta) => void;
  #pending: Delta = { text: "", reasoning: "" };
  #timer: ReturnType<typeof setTimeout> | null = null;

  constructor(store: (delta: Delta) => void) {
    this.#store = store;
  }

  add(kind: keyof Delta, text: string): void {
    this.#pending[kind] += text;
    if (this.#timer === null) this.#tick();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#flush();
  }

  #tick(): void {
    this.#timer = null;
    if (this.#flush()) this.#timer = setTimeout(() => this.#tick(), intervalMs);
  }

  #flush(): boolean {
    const delta = this.#pending;
    if (!delta.text && !delta.reasoning) return false;
    this.#store(delta);
    this.#pending = { text: "", reasoning: "" };
    return true;
  }
}
