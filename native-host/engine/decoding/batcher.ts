import type { LlamaContext, LlamaContextSequence } from "node-llama-cpp";
import { chooseSlot } from "./choose-slot.ts";
import type { Gate } from "./gate.ts";
import type { Generation, Outcome } from "./generation.ts";

type Job = { generation: Generation; resolve: (outcome: Outcome) => void; reject: (error: unknown) => void };
type Slot = { sequence: LlamaContextSequence; job?: Job; lastPromptLength: number; lastUsed: number };

/** Steps all running answers together, so that each step is one batch. Left to run freely they fall out of step. */
export class Batcher {
  readonly #slots: Slot[];
  readonly #batchSize: number;
  readonly #waiting = new Set<Job>();
  readonly #gate: Gate;
  #running = false;

  constructor(context: LlamaContext, gate: Gate) {
    this.#gate = gate;
    this.#batchSize = context.batchSize;
    this.#slots = Array.from({ length: context.totalSequences }, () => ({
      sequence: context.getSequence({ checkpoints: { max: 4 } }),
      lastPromptLength: 0,
      lastUsed: 0,
    }));
  }

  run(generation: Generation): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.#waiting.add({ generation, resolve, reject });
      if (!this.#running) void this.#loop();
    });
  }

  async #loop(): Promise<void> {
    this.#running = true;
    while (this.#waiting.size > 0 || this.#slots.some((slot) => slot.job)) {
      this.#dropCancelled();
      await this.#admit();
      const allowances = this.#shareBatch();
      // llama.cpp computes sequences together only when they come in the order of their ids.
      await this.#gate.pass(() => Promise.all(this.#slots.map((slot) => this.#step(slot, allowances.get(slot) ?? 0))));
    }
    this.#running = false;
  }

  #dropCancelled(): void {
    for (const job of this.#waiting) {
      if (!job.generation.signal.aborted) continue;
      this.#waiting.delete(job);
      job.reject(job.generation.signal.reason);
    }
    for (const slot of this.#slots) {
      if (!slot.job?.generation.signal.aborted) continue;
      slot.job.reject(slot.job.generation.signal.reason);
      this.#release(slot);
    }
  }

  async #admit(): Promise<void> {
    for (const job of this.#waiting) {
      const { prompt } = job.generation;
      const free = this.#slots.filter((slot) => !slot.job);
      const slot = chooseSlot(
        free.map((slot) => ({
          ...slot,
          slot,
          shared: slot.sequence.compareContextTokens(prompt).firstDifferentIndex,
          held: slot.sequence.nextTokenIndex,
        })),
      )?.slot;
      if (!slot) return;
      this.#waiting.delete(job);
      slot.job = job;
      slot.lastPromptLength = prompt.length;
      await job.generation.begin(slot.sequence).catch((error) => this.#fail(slot, error));
    }
  }

  /** Each answer being written gets its token. Prompts share the rest, the one nearest its end first. */
  #shareBatch(): Map<Slot, number> {
    const needs = this.#slots
      .flatMap((slot) => (slot.job ? [{ slot, tokens: slot.job.generation.tokensToCompute }] : []))
      .sort((a, b) => a.tokens - b.tokens);
    let room = this.#batchSize;
    return new Map(
      needs.map(({ slot, tokens }) => {
        const allowance = Math.min(tokens, room);
        room -= allowance;
        return [slot, allowance];
      }),
    );
  }

  async #step(slot: Slot, allowance: number): Promise<void> {
    if (!slot.job || allowance === 0) return;
    try {
      const outcome = await slot.job.generation.step(slot.sequence, allowance);
      if (!outcome) return;
      slot.job.resolve(outcome);
      this.#release(slot);
    } catch (error) {
      await this.#fail(slot, error);
    }
  }

  /** After a failed step the cache may hold tokens that the library's own list does not. */
  async #fail(slot: Slot, error: unknown): Promise<void> {
    slot.job?.reject(error);
    this.#release(slot);
    await slot.sequence.clearHistory();
  }

  #release(slot: Slot): void {
    slot.job?.generation.dispose();
    slot.job = undefined;
    slot.lastUsed = performance.now();
  }
}
