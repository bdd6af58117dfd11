import type { TokenLogprob } from "../../../contracts/model-port.ts";

/** Keeps each token's log probability until its text is passed on. Positions count from the model's first character. */
export class LogprobQueue {
  #waiting: { start: number; end: number; logprob: TokenLogprob }[] = [];
  #written = 0;
  #answered = 0;
  #passed = 0;

  /** A token that ends inside a character adds no text, and goes with the token that completes it. */
  written(length: number, logprob: TokenLogprob | undefined): void {
    if (logprob) this.#waiting.push({ start: this.#written, end: this.#written + Math.max(1, length), logprob });
    this.#written += length;
  }

  /** This many more of the written characters belong to the answer, which is always the end of them. */
  answered(length: number): void {
    this.#answered += length;
  }

  /** The tokens at the very end that began a character and did not complete it. */
  unfinished(): TokenLogprob[] {
    return this.#waiting.filter(({ start }) => start === this.#written).map(({ logprob }) => logprob);
  }

  /** The tokens that begin the answer's next `length` characters. */
  take(length: number): { logprobs?: TokenLogprob[] } {
    const from = this.#written - this.#answered + this.#passed;
    this.#passed += length;
    const due = this.#waiting.filter(({ start, end }) => start < from + length && end > from);
    this.#waiting = this.#waiting.filter(({ start }) => start >= from + length);
    return due.length > 0 ? { logprobs: due.map(({ logprob }) => logprob) } : {};
  }
}
