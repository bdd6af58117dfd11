import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { computeAndRead, createNativeSampler, type NativeSampler } from "../decoding/library-internals.ts";
import type { Ground, Guess } from "./odds.ts";

const mostTokens = 8;
/** By the small model's confidence. Below the last, it stops. */
const grounds: (Ground & { from: number })[] = [
  { from: 0.9, prior: 0.93 },
  { from: 0.7, prior: 0.8 },
  { from: 0.4, prior: 0.6 },
];

/** A small model that guesses for a larger one. It has one sequence, and computes only between the larger one's steps. */
export class DraftModel {
  readonly #sequence: LlamaContextSequence;
  readonly #sampler: NativeSampler;
  /** Vocabularies that agree may still be padded to different sizes. */
  readonly #sharedTokens: number;

  constructor(sequence: LlamaContextSequence, sharedTokens: number) {
    this.#sequence = sequence;
    this.#sharedTokens = sharedTokens;
    this.#sampler = createNativeSampler(sequence.model);
    this.#sampler.applyConfig({ temperature: 1, topK: 16, topP: 1, minP: 0, seed: 0 });
  }

  /** How many tokens of `history` it has yet to compute. */
  behind(history: Token[]): number {
    return history.length - this.#sequence.compareContextTokens(history).firstDifferentIndex;
  }

  /** While it is more than a batch behind, it computes one batch and guesses nothing. */
  async guess(history: Token[], most: number): Promise<Guess[] | undefined> {
    const sequence = this.#sequence;
    if (history.length + mostTokens >= sequence.contextSize) return [];
    await sequence.adaptStateToTokens(history.slice(0, -1), false);
    let unread = history.slice(sequence.nextTokenIndex);
    if (unread.some((token) => token >= this.#sharedTokens)) return [];
    if (unread.length > sequence.context.batchSize) {
      await sequence.evaluateWithoutGeneratingNewTokens(unread.slice(0, sequence.context.batchSize));
      return undefined;
    }
    const guesses: Guess[] = [];
    for (let reach = 1; guesses.length < Math.min(most, mostTokens) && reach > 0.6; ) {
      let [token, logprob] = [0 as Token, Number.NEGATIVE_INFINITY];
      await computeAndRead(sequence, unread, 1, async (position) => {
        for (const one of await position.logprobs(this.#sampler, token, 1))
          if (one[1] > logprob) [token, logprob] = one;
      });
      const ground = grounds.find(({ from }) => from <= Math.exp(logprob));
      if (!ground || token >= this.#sharedTokens) break;
      guesses.push({ token, ground });
      reach *= ground.prior;
      unread = [token];
    }
    return guesses;
  }
}
