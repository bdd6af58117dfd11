/**
 * The parts of node-llama-cpp that Roost uses and the library does not publish. Its public calls sample a position
 * only once, so give either a sampled token or true probabilities, and cannot tell a grammar of a forced token.
 */
import type {
  Llama,
  LlamaContext,
  LlamaContextSequence,
  LlamaGrammarEvaluationState,
  LlamaModel,
  Token,
} from "node-llama-cpp";

export type NativeSampler = { applyConfig(config: object): void; dispose(): void };

/** One computed position. */
export type Position = {
  sample(sampler: NativeSampler): Promise<Token>;
  /** The log probabilities of `token` and of the `top` likeliest, as `sampler` sees them. */
  logprobs(sampler: NativeSampler, token: Token, top: number): Promise<Map<Token, number>>;
};

export type NativeContext = {
  init(): Promise<boolean>;
  dispose(): Promise<void>;
  initBatch(size: number): void;
  addToBatch(sequence: number, start: number, tokens: Uint32Array, withLogits: Uint32Array): Uint32Array;
  decodeBatch(): Promise<void>;
  getSequenceKvCacheMaxPosition(sequence: number): number;
  saveSequenceStateToFile(path: string, sequence: number, tokens: Uint32Array): Promise<number>;
  loadSequenceStateFromFile(path: string, sequence: number, mostTokens: number): Promise<Uint32Array>;
  ensureDraftContextIsCompatibleForSpeculative(draft: NativeContext): void;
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
  AddonContext: new (model: unknown, options: object) => NativeContext;
  AddonSampler: {
    new (model: unknown): NativeSampler;
    acceptGrammarEvaluationStateToken(state: unknown, token: Token): void;
  };
};

type ContextInternals = { _ctx: NativeContext; _contextSize: number; _swaFullCache: boolean };

type SequenceInternals = {
  _tokenMeter: unknown;
  _contextShift: unknown;
  _takeIntervalCheckpointIfNeededAfterBatch: unknown;
  _decodeTokens(
    tokens: Token[],
    logits: boolean[],
    priority: number,
    meter: unknown,
    contextShift: unknown,
    onLogits: (index: number) => Promise<void>,
    afterBatch: unknown,
  ): Promise<unknown>;
};

const normalPriority = 5;

const bindingsOf = (llama: Llama): Bindings => (llama as unknown as { _bindings: Bindings })._bindings;

const nativeModel = (model: LlamaModel): unknown => (model as unknown as { _model: unknown })._model;

export const internalsOf = (context: LlamaContext): ContextInternals => context as unknown as ContextInternals;

/** An empty native context like this one's, with room for `capacity` tokens in each sequence. */
export async function createNativeContext(context: LlamaContext, capacity: number): Promise<NativeContext> {
  const native = new (bindingsOf(context.model.llama).AddonContext)(nativeModel(context.model), {
    contextSize: capacity * context.totalSequences,
    sequences: context.totalSequences,
    batchSize: context.batchSize,
    flashAttention: context.flashAttention,
    threads: context.idealThreads,
    kvCacheKeyType: context.kvCacheKeyType,
    kvCacheValueType: context.kvCacheValueType,
    swaFullCache: internalsOf(context)._swaFullCache,
  });
  if (!(await native.init())) throw new Error("llama.cpp could not make a context");
  return native;
}

export function createNativeSampler(model: LlamaModel): NativeSampler {
  return new (bindingsOf(model.llama).AddonSampler)(nativeModel(model));
}

export function nativeGrammar(state: LlamaGrammarEvaluationState): unknown {
  return (state as unknown as { _state: unknown })._state;
}

export function advanceGrammar(llama: Llama, state: LlamaGrammarEvaluationState, token: Token): void {
  bindingsOf(llama).AddonSampler.acceptGrammarEvaluationStateToken(nativeGrammar(state), token);
}

/** Computes tokens, and lets `read` sample each of the last `positions` in turn, any number of times. */
export async function computeAndRead(
  sequence: LlamaContextSequence,
  tokens: Token[],
  positions: number,
  read: (position: Position) => Promise<void>,
): Promise<void> {
  const inner = sequence as unknown as SequenceInternals;
  const failures: unknown[] = [];
  await inner._decodeTokens(
    tokens,
    tokens.map((_, index) => index >= tokens.length - positions),
    normalPriority,
    inner._tokenMeter,
    inner._contextShift,
    async (index) => {
      if (failures.length > 0) return;
      // The library never settles a batch whose reader rejects.
      await read(positionAt(internalsOf(sequence.context)._ctx, index)).catch((error) => failures.push(error));
    },
    inner._takeIntervalCheckpointIfNeededAfterBatch,
  );
  if (failures.length > 0) throw failures[0];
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
