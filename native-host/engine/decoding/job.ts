import type { LlamaContextSequence, Token } from "node-llama-cpp";
import type { Claim, Found } from "../cache/prompt-cache.ts";
import type { Slot } from "../cache/slot.ts";

/** What the batcher steps. It begins on a sequence that holds a start of its prompt, and stays with that sequence. */
export type Work<Result> = {
  readonly prompt: Token[];
  readonly signal: AbortSignal;
  readonly tokensToCompute: number;
  begin(sequence: LlamaContextSequence): void;
  /** Returns the result after its last step. */
  step(sequence: LlamaContextSequence, allowance: number): Promise<Result | undefined>;
  dispose(): void;
};

export type Job = {
  work: Work<unknown>;
  rank: number;
  claim: Claim;
  onBegun?: (found: Found) => void;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
  /** Set while more urgent work has its sequence. */
  suspended?: { slot: Slot; tokens: Token[] };
  /** What the cache could not give back after that. */
  lost: Token[];
};
