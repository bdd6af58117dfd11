/**
 * The parts of node-llama-cpp that Roost uses and the library does not publish. Its public calls sample a position
 * only once, report probabilities only after sampling has cut them, and cannot tell a grammar of a forced token.
 */
import type { Llama, LlamaContextSequence, LlamaGrammarEvaluationState, LlamaModel, Token } from "node-llama-cpp";

export type NativeSampler = { applyConfig(config: object): void; dispose(): void };

/** Samples the computed position. With `ranked` it also lists each token and its probability in turn, best first. */
export type Sample = (sampler: NativeSampler, ranked: boolean) => Promise<[token: Token, ranking?: number[]]>;

type Bindings = {
  AddonSampler: {
    new (model: unknown): NativeSampler;
    acceptGrammarEvaluationStateToken(state: unknown, token: Token): void;
  };
};

type SequenceInternals = {
  _context: { _ctx: { sampleToken(index: number, sampler: NativeSampler, ranked: boolean): ReturnType<Sample> } };
  _tokenMeter: unknown;
  _contextShift: unknown;
  _takeIntervalCheckpointIfNeededAfterBatch: unknown;
  _decodeTokens<Result>(
    tokens: Token[],
    logits: boolean[],
    priority: number,
    meter: unknown,
    contextShift: unknown,
    onLogits: (index: number) => Promise<Result>,
    afterBatch: unknown,
  ): Promise<Result[]>;
};

const normalPriority = 5;

const bindingsOf = (llama: Llama): Bindings => (llama as unknown as { _bindings: Bindings })._bindings;

export function createNativeSampler(model: LlamaModel): NativeSampler {
  return new (bindingsOf(model.llama).AddonSampler)((model as unknown as { _model: unknown })._model);
}

export function nativeGrammar(state: LlamaGrammarEvaluationState): unknown {
  return (state as unknown as { _state: unknown })._state;
}

export function advanceGrammar(llama: Llama, state: LlamaGrammarEvaluationState, token: Token): void {
  bindingsOf(llama).AddonSampler.acceptGrammarEvaluationStateToken(nativeGrammar(state), token);
}

/** Computes tokens, and lets `read` sample the last position any number of times before the next batch. */
export async function computeAndRead<Result>(
  sequence: LlamaContextSequence,
  tokens: Token[],
  read: (sample: Sample) => Promise<Result>,
): Promise<Result> {
  const inner = sequence as unknown as SequenceInternals;
  // The library never settles a batch whose reader rejects.
  const [outcome] =
    (
      await inner._decodeTokens(
        tokens,
        tokens.map((_, index) => index === tokens.length - 1),
        normalPriority,
        inner._tokenMeter,
        inner._contextShift,
        (index) =>
          Promise.allSettled([read((sampler, ranked) => inner._context._ctx.sampleToken(index, sampler, ranked))]),
        inner._takeIntervalCheckpointIfNeededAfterBatch,
      )
    ).at(-1) ?? [];
  if (outcome?.status !== "fulfilled") throw outcome?.reason;
  return outcome.value;
}
