import type { LlamaContextSequence, SequenceEvaluateOptions, Token } from "node-llama-cpp";

type Task = {
  prompt: Token[];
  /** The most tokens to write. With the prompt they fit the context, so the library never shifts it. */
  limit: number;
  signal: AbortSignal;
  sampling: (output: Token[]) => SequenceEvaluateOptions;
  onToken: (token: Token) => "continue" | "stop";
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
  readonly #output: Token[] = [];
  #tokens: AsyncGenerator<Token, void> | undefined;
  #computed = 0;
  #cached = 0;
  #startedAt = 0;
  #firstTokenAt = 0;

  constructor(task: Task) {
    this.#task = task;
    this.prompt = task.prompt;
    this.signal = task.signal;
  }

  get promptTokensLeft(): number {
    return this.prompt.length - this.#computed;
  }

  /** Keeps what the sequence shares with the prompt, less one token, since sampling needs one computed afresh. */
  async begin(sequence: LlamaContextSequence): Promise<void> {
    this.#startedAt = performance.now();
    await sequence.adaptStateToTokens(this.prompt.slice(0, -1), false);
    // A recurrent model can go back only to a checkpoint, so ask what was kept.
    this.#computed = this.#cached = sequence.nextTokenIndex;
  }

  /** Computes up to `allowance` tokens of the prompt, or writes one token. Returns the outcome after the last. */
  async step(sequence: LlamaContextSequence, allowance: number): Promise<Outcome | undefined> {
    if (!this.#tokens) {
      const checkpointAt = sequence.needsCheckpoints ? this.prompt.length - turnOpeningTokens : 0;
      const pauseAt = this.#computed < checkpointAt ? checkpointAt : this.prompt.length;
      const chunk = this.prompt.slice(this.#computed, Math.min(this.#computed + allowance, pauseAt));
      this.#computed += chunk.length;
      if (this.promptTokensLeft > 0) {
        await sequence.evaluateWithoutGeneratingNewTokens(chunk);
        if (this.#computed === checkpointAt) await sequence.takeCheckpoint();
        return undefined;
      }
      this.#tokens = sequence.evaluate(chunk, this.#task.sampling(this.#output));
    }
    const next = await this.#tokens.next();
    this.#firstTokenAt ||= performance.now();
    if (next.done) return this.#outcome("stop", this.#output.length + 1);
    this.#output.push(next.value);
    if (this.#task.onToken(next.value) === "stop") return this.#outcome("stop", this.#output.length);
    return this.#output.length < this.#task.limit ? undefined : this.#outcome("length", this.#output.length);
  }

  async dispose(): Promise<void> {
    await this.#tokens?.return();
  }

  #outcome(reason: Outcome["reason"], outputTokens: number): Outcome {
    const timings = {
      prefill_ms: this.#firstTokenAt - this.#startedAt,
      decode_ms: performance.now() - this.#firstTokenAt,
    };
    return { reason, cachedTokens: this.#cached, outputTokens, timings };
  }
}
