const firstDelayMs = 100;
const longestDelayMs = 10_000;
const healthyAfterMs = 10_000;

/** Paces the restarts of one child: the wait doubles while it keeps dying young. */
export class Backoff {
  #failures = 0;
  #startedAt = 0;

  started(): void {
    this.#startedAt = Date.now();
  }

  /** Records an exit, and returns how many milliseconds to wait before the next start. */
  exited(): number {
    this.#failures = Date.now() - this.#startedAt > healthyAfterMs ? 0 : this.#failures + 1;
    return Math.min(firstDelayMs * 2 ** this.#failures, longestDelayMs);
  }
}
