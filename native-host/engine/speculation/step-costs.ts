import { Recent } from "./recent.ts";

/** What a step of several tokens takes beyond a step of one, as shares of that. */
export type StepCost = {
  /** Paid once: a CPU multiplies several tokens with another kernel, which can take twice as long for two as for one. */
  batch: number;
  token: number;
  /** A CPU's kernels work on four tokens at a time, so past the first four a part of a tile costs the whole. */
  tile: number;
};

/** How many tokens after the first a step with this many drafted pays for. */
export function paidTokens(drafted: number, tile: number): number {
  return drafted < tile ? drafted : Math.ceil((drafted + 1) / tile) * tile - 1;
}

/** A draft up to this long tells mostly of the first cost, and a longer one of the second. */
const shortDraft = 7;

/** Learns both costs from the steps that had a draft. */
export class StepCosts {
  readonly #batch: Recent;
  readonly #token: Recent;
  readonly #tile: number;

  constructor(onGpu: boolean) {
    this.#batch = new Recent(15, Array(3).fill(onGpu ? 0 : 0.5));
    this.#token = new Recent(15, Array(3).fill(onGpu ? 0.05 : 0.25));
    this.#tile = onGpu ? 1 : 4;
  }

  /** Rounded, since a draft's length changes rounding in the model, and noise in the clock should not. */
  get now(): StepCost {
    return { batch: rounded(this.#batch, 0.25, 0, 2), token: rounded(this.#token, 0.05, 0.05, 0.6), tile: this.#tile };
  }

  add(drafted: number, extra: number): void {
    const { batch, token, tile } = this.now;
    const paid = paidTokens(drafted, tile);
    if (drafted <= shortDraft) this.#batch.add(extra - token * paid);
    else this.#token.add((extra - batch) / paid);
  }
}

function rounded({ median = 0 }: Recent, unit: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, Math.round(median / unit) * unit));
}
