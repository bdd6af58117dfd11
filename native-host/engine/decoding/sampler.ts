import { randomInt } from "node:crypto";
import { type LlamaContextSequence, type LlamaGrammar, LlamaGrammarEvaluationState, type Token } from "node-llama-cpp";
import type { ModelRequest } from "../../../contracts/model-port.ts";
import {
  advanceGrammar,
  createNativeSampler,
  type NativeSampler,
  nativeGrammar,
  type Position,
} from "./library-internals.ts";

export type Likelihood = { token: Token; logprob: number };
export type Sampled = { token: Token; likelihood?: { logprob: number; alternatives: Likelihood[] } };

/** llama.cpp reads the one value past this range as "pick a seed". */
const seedCount = 2 ** 32 - 1;
const repeatWindow = 64;
/** Stands for the logarithm of 0, which JSON cannot carry. */
const leastLogprob = -9999;

/** Picks one answer's tokens. Penalties count only the answer's own. */
export class Sampler {
  readonly #sequence: LlamaContextSequence;
  readonly #config: object;
  readonly #window: number;
  readonly #penalizes: boolean;
  readonly #grammar: LlamaGrammarEvaluationState | undefined;
  readonly #picker: NativeSampler;
  /** Sees the distribution before any bias, penalty, temperature or grammar. */
  readonly #observer: { sampler: NativeSampler; alternatives: number } | undefined;
  readonly #output: Token[] = [];

  constructor(sequence: LlamaContextSequence, request: ModelRequest, limit: number, grammar?: LlamaGrammar) {
    const { model } = sequence;
    const { presence_penalty = 0, frequency_penalty = 0, repeat_penalty = 1, logprobs } = request;
    const countsWholeAnswer = presence_penalty !== 0 || frequency_penalty !== 0;
    this.#sequence = sequence;
    this.#window = countsWholeAnswer ? limit : repeatWindow;
    this.#penalizes = countsWholeAnswer || repeat_penalty !== 1;
    this.#grammar = grammar && new LlamaGrammarEvaluationState({ model, grammar });
    this.#config = {
      ...distribution(request),
      ...(this.#grammar && { grammarEvaluationState: nativeGrammar(this.#grammar) }),
      ...(this.#penalizes && {
        repeatPenalty: repeat_penalty,
        repeatPenaltyMaxTokens: this.#window,
        repeatPenaltyPresencePenalty: presence_penalty,
        repeatPenaltyFrequencyPenalty: frequency_penalty,
      }),
    };
    this.#picker = createNativeSampler(model);
    if (!this.#penalizes) this.#picker.applyConfig(this.#config);
    this.#observer =
      logprobs === undefined ? undefined : { sampler: createNativeSampler(model), alternatives: logprobs };
    this.#observer?.sampler.applyConfig({ temperature: 0 });
  }

  /** Picks the token that follows a position, which moves the grammar and the random numbers on. */
  async pick(position: Position): Promise<Sampled> {
    if (this.#penalizes) {
      const repeatPenaltyTokens = Uint32Array.from(this.#output.slice(-this.#window));
      this.#picker.applyConfig({ ...this.#config, repeatPenaltyTokens });
    }
    const token = await position.sample(this.#picker);
    if (token < 0) throw new Error("no token could be sampled");
    this.#output.push(token);
    if (!this.#observer) return { token };
    const { sampler, alternatives } = this.#observer;
    return {
      token,
      likelihood: likelihoodOf(token, await position.logprobs(sampler, token, alternatives), alternatives),
    };
  }

  /** Takes note of a token that was not sampled. */
  force(token: Token): void {
    this.#output.push(token);
    if (this.#grammar) advanceGrammar(this.#sequence.model.llama, this.#grammar, token);
  }

  dispose(): void {
    this.#picker.dispose();
    this.#observer?.sampler.dispose();
  }
}

function distribution({ temperature = 0.8, top_k = 40, top_p = 0.95, min_p = 0, seed, logit_bias = {} }: ModelRequest) {
  return {
    temperature,
    topK: Math.min(top_k, 2 ** 31 - 1),
    topP: top_p,
    minP: min_p,
    seed: seed === undefined || seed === -1 ? randomInt(seedCount) : Math.abs(Math.trunc(seed)) % seedCount,
    tokenBiasKeys: Uint32Array.from(Object.keys(logit_bias), Number),
    tokenBiasValues: Float32Array.from(Object.values(logit_bias)),
  };
}

function likelihoodOf(token: Token, logprobs: Map<Token, number>, alternatives: number): Sampled["likelihood"] {
  const of = (one: Token): number => Math.max(leastLogprob, logprobs.get(one) ?? leastLogprob);
  const ranked = [...logprobs.keys()]
    .map((one) => ({ token: one, logprob: of(one) }))
    .sort((a, b) => b.logprob - a.logprob);
  return { logprob: of(token), alternatives: ranked.slice(0, alternatives) };
}
