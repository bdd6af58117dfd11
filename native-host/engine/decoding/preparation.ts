import type { LlamaContextSequence, Token } from "node-llama-cpp";
import type { Work } from "./job.ts";

/** Computes a prompt and writes nothing. Its outcome is how many tokens that took. */
export class Preparation implements Work<number> {
  readonly prompt: Token[];
  readonly signal: AbortSignal;
  #pending: Token[] = [];
  #computed = 0;

  constructor(prompt: Token[], signal: AbortSignal) {
    this.prompt = prompt;
    this.signal = signal;
  }

  get tokensToCompute(): number {
    return this.#pending.length;
  }

  get computed(): number {
    return this.#computed;
  }

  begin(sequence: LlamaContextSequence): void {
    this.#pending = this.prompt.slice(sequence.nextTokenIndex);
  }

  async step(sequence: LlamaContextSequence, allowance: number): Promise<number | undefined> {
    const chunk = this.#pending.splice(0, allowance);
    await sequence.evaluateWithoutGeneratingNewTokens(chunk);
    this.#computed += chunk.length;
    return this.#pending.length > 0 ? undefined : this.#computed;
  }

  dispose(): void {}
}
