/**
 * The parts of node-llama-cpp that Roost uses and the library does not publish. Its public calls sample a position
 * only once, so give either a sampled token or true probabilities, and cannot tell a grammar of a forced token.
 */
import type { Llama, LlamaContextSequence, LlamaGrammarEvaluationState, LlamaModel, Token } from "node-llama-cpp";

export type NativeSampler = { applyConfig(config: object): void; dispose(): void };

/** One computed position. */
export type Position = {
  sample(sampler: NativeSampler): Promise<Token>;
  /** The log probabilities of `token` and of the `top` likeliest, as `sampler` sees them. */
  logprobs(sampler: NativeSampler, token: Token, top: number): Promise<Map<Token, number>>;
};

type NativeContext = {
  sampleToken(index: number, sampler: NativeSampler): Promise<Token>;
  sampleToken(
    index: number,
    sampler: NativeSampler,
    probabilities: false,
    confidence: false,
    logits: [tokens: Token[], highest: boolean, lowest: boolean, selected: boolean, top: number],
    totalWeight: true,
  ): Promise<[Token, undefined, undefined, tokensAndLogits: number[], totalWeight: number]>;
};

type Bindings = {
  AddonSampler: {
    new (model: unknown): NativeSampler;
    acceptGrammarEvaluationStateToken(state: unknown, token: Token): void;
  };
};

type SequenceInternals = {
  _context: { _ctx: NativeContext };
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
  read: (position: Position) => Promise<Result>,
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
        (index) => Promise.allSettled([read(positionAt(inner._context._ctx, index))]),
        inner._takeIntervalCheckpointIfNeededAfterBatch,
      )
    ).at(-1) ?? [];
  if (outcome?.status !== "fulfilled") throw outcome?.reason;
  return outcome.value;
}

function positionAt(context: NativeContext, index: number): Position {
  return {
    sample: (sampler) => context.sampleToken(index, sampler),
    async logprobs(sampler, token, top) {
      const wanted: Parameters<NativeContext["sampleToken"]>[4] = [[token], true, false, false, top];
      const [, , , flat, totalWeight] = await context.sampleToken(index, sampler, false, false, wanted, true);
      const logits = flat.flatMap((logit, at) => (at % 2 === 1 ? [{ token: flat[at - 1] as Token, logit }] : []));
      // The weights are relative to the highest logit.
      const whole = Math.max(...logits.map(({ logit }) => logit)) + Math.log(totalWeight);
      return new Map(logits.map(({ token, logit }) => [token, logit - whole]));
    },
  };
}
