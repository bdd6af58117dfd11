import type { Token } from "node-llama-cpp";
import { paidTokens, type StepCost } from "./step-costs.ts";

/** Why a token is expected, and how often such a guess is right before anything is known of this answer. */
export type Ground = { readonly prior: number };
export type Guess = { token: Token; ground: Ground };

/** Below this the estimates are too rough to tell a gain from a loss. */
const leastSpeedUp = 1.1;
const priorWeight = 3;
/** An answer turns from copying to composing and back, so older guesses count for less. */
const fading = 0.97;

/** How often each kind of guess has been right in one answer. */
export class Odds {
  readonly #records = new Map<Ground, { right: number; made: number }>();

  of(ground: Ground): number {
    const { right = 0, made = 0 } = this.#records.get(ground) ?? {};
    return (right + ground.prior * priorWeight) / (made + priorWeight);
  }

  /** Scores guesses against what was then written, up to the first miss. They need not have been computed. */
  learn(guesses: Guess[], written: Token[]): void {
    for (const [index, { token, ground }] of guesses.slice(0, written.length).entries()) {
      const { right = 0, made = 0 } = this.#records.get(ground) ?? {};
      const hit = token === written[index];
      this.#records.set(ground, { right: right * fading + Number(hit), made: made * fading + 1 });
      if (!hit) return;
    }
  }

  /** The beginning of `guesses` that writes the most tokens for its time, and that speed against no draft's. */
  best(guesses: Guess[], { batch, token, tile }: StepCost, streams: number): { draft: Token[]; speedUp: number } {
    const plainCost = streams > 1 ? 1 + batch + token * (streams - 1) : 1;
    // llama.cpp passes through the model once more for a sequence that has more tokens than the others.
    const fixedCost = plainCost + batch + (streams > 1 ? 1 - token : 0);
    let [reach, tokens, length, speedUp] = [1, streams, 0, leastSpeedUp];
    for (const [index, { ground }] of guesses.entries()) {
      reach *= this.of(ground);
      tokens += reach;
      const cost = fixedCost + token * paidTokens(index + 1, tile);
      const speed = (tokens / cost) * (plainCost / streams);
      if (speed > speedUp) [length, speedUp] = [index + 1, speed];
    }
    return { draft: guesses.slice(0, length).map(({ token }) => token), speedUp };
  }
}
