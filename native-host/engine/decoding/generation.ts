import type { LlamaContextSequence, Token } from "node-llama-cpp";
import type { Sampled, Sampler } from "./sampler.ts";

type Task = {
  prompt: Token[];
  /** The most tokens to write. With the prompt they fit the context, so the library never shifts it. */
  limit: number;
  signal: AbortSignal;
  createSampler: (sequence: LlamaContextSequence) => Sampler;
  onToken: (sampled: Sampled) => "continue" | "stop";
  /** Tokens that must come next. They are computed as a batch, and not sampled. */
  forced: () => Token[];
};

export type Outcome = {
  reason: "stop" | "length";
  cachedTokens: number;
  outputTokens: number;
  timings: { prefill_ms: number; decode_ms: number };
};

/** The end of a prompt opens the model's turn, and the next prompt may spell that part differently. */
export const turnOpeningTokens = 8;

/** One answer's progress through a sequence, a step at a time. */
export class Generation {
  readonly prompt: Token[];
  readonly signal: AbortSignal;
  readonly #task: Task;
  #sampler: Sampler | undefined;
  /** What the sequence has yet to compute before the next token can be sampled. */
  #pending: Token[] = [];
  #written = 0;
  #cached = 0;
  #startedAt = 0;
  #firstTokenAt = 0;

  constructor(task: Task) {
    this.#task = task;
    this.prompt = task.prompt;
    this.signal = task.signal;
  }

  get tokensToCompute(): number {
    return this.#pending.length;
  }

  /** Keeps what the sequence shares with the prompt, less one token, since sampling needs one computed afresh. */
  async begin(sequence: LlamaContextSequence): Promise<void> {
    this.#startedAt = performance.now();
    await sequence.adaptStateToTokens(this.prompt.slice(0, -1), false);
    // A recurrent model can go back only to a checkpoint, so ask what was kept.
    this.#cached = sequence.nextTokenIndex;
    this.#pending = this.prompt.slice(this.#cached);
  }

  /** Computes up to `allowance` pending tokens, and samples after the last. Returns the outcome at the end. */
  async step(sequence: LlamaContextSequence, allowance: number): Promise<Outcome | undefined> {
    const toCheckpoint = sequence.needsCheckpoints
      ? this.prompt.length - turnOpeningTokens - sequence.nextTokenIndex
      : 0;
    const chunk = this.#pending.splice(0, toCheckpoint > 0 ? Math.min(allowance, toCheckpoint) : allowance);
    if (this.#pending.length > 0) {
      await sequence.evaluateWithoutGeneratingNewTokens(chunk);
      if (chunk.length === toCheckpoint) await sequence.takeCheckpoint();
      return undefined;
    }
    this.#sampler ??= this.#task.createSampler(sequence);
    const sampled = await this.#sampler.next(chunk);
    this.#firstTokenAt ||= performance.now();
    if (sequence.model.isEogToken(sampled.token)) return this.#outcome("stop", this.#written + 1);
    let outcome = this.#write(sampled);
    for (const token of this.#task.forced()) {
      if (outcome) break;
      this.#sampler.force(token);
      outcome = this.#write({ token });
    }
    return outcome;
  }

  dispose(): void {
    this.#sampler?.dispose();
  }

  #write(sampled: Sampled): Outcome | undefined {
    this.#pending.push(sampled.token);
    this.#written++;
    if (this.#task.onToken(sampled) === "stop") return this.#outcome("stop", this.#written);
    return this.#written < this.#task.limit ? undefined : this.#outcome("length", this.#written);
  }

  #outcome(reason: Outcome["reason"], outputTokens: number): Outcome {
    const timings = {
      prefill_ms: this.#firstTokenAt - this.#startedAt,
      decode_ms: performance.now() - this.#firstTokenAt,
    };
    return { reason, cachedTokens: this.#cached, outputTokens, timings };
  }
}
