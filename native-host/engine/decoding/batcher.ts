import type { LlamaContext, Token } from "node-llama-cpp";
import type { ModelRequest } from "../../../contracts/model-port.ts";
import { chooseSlot } from "../cache/choose-slot.ts";
import { callerTag, chatTag } from "../cache/folder.ts";
import { type Tags, turnOpeningTokens } from "../cache/prefix.ts";
import type { Found, PromptCache, Urgency } from "../cache/prompt-cache.ts";
import type { Slot } from "../cache/slot.ts";
import { expectTokens } from "../loading/growing-cache.ts";
import { ranks } from "../priority.ts";
import type { Report } from "../protocol.ts";
import type { Gate } from "./gate.ts";
import type { Generation, Outcome } from "./generation.ts";
import type { Job, Work } from "./job.ts";
import { Preparation } from "./preparation.ts";
import { type BatchSizes, shareBatch } from "./share-batch.ts";

type Terms = Pick<ModelRequest, "priority" | "cache" | "caller">;

const tagsOf = ({ caller, cache }: Terms): Tags => ({ caller: callerTag(caller), chat: chatTag(cache?.key) });

/** A client that answers at once has its next turn in by then, and does not wait behind a save. */
const idleSaveMs = 400;
const busySaveMs = 30_000;

/** Steps all running answers together, so that each step is one batch. Left to run freely they fall out of step. */
export class Batcher {
  readonly #cache: PromptCache;
  readonly #sizes: BatchSizes;
  readonly #gate: Gate;
  readonly #report: (report: Report) => void;
  readonly #waiting = new Set<Job>();
  readonly #running = new Map<Slot, Job>();
  /** Slots whose last work was an answer. A draft changes too often to be saved for its own sake. */
  readonly #answered = new Set<Slot>();
  #turn: Promise<unknown> = Promise.resolve();
  #looping = false;
  #idleTimer: NodeJS.Timeout | undefined;
  #reportedQueue = 0;

  constructor(context: LlamaContext, cache: PromptCache, gate: Gate, report: (report: Report) => void) {
    const full = context.batchSize;
    this.#sizes = { full, brief: Math.min(full, context.model.gpuLayers > 0 ? 256 : 32) };
    this.#cache = cache;
    this.#gate = gate;
    this.#report = report;
  }

  async run(generation: Generation, terms: Terms): Promise<Outcome> {
    const { length } = generation.prompt;
    const outcome = await this.#enqueue<Outcome>(generation, {
      rank: ranks[terms.priority ?? "person"],
      // Sampling needs one token computed afresh.
      claim: { ...tagsOf(terms), stem: Math.max(1, length - turnOpeningTokens), reusable: length - 1 },
      onBegun: (found: Found) => this.#report({ type: "begun", ...found }),
    });
    this.#report({ type: "answered", promptTokens: length, ...outcome });
    return outcome;
  }

  async prepare(prompt: Token[], stem: number, terms: Terms, signal: AbortSignal): Promise<void> {
    const tags = tagsOf(terms);
    if (this.#cache.slots.some((slot) => slot.offers(prompt, tags.caller) === prompt.length)) return;
    const work = new Preparation(prompt, signal);
    try {
      await this.#enqueue(work, {
        rank: ranks.ahead,
        claim: { ...tags, stem, reusable: prompt.length },
      });
    } finally {
      this.#report({ type: "prepared", tokens: work.computed });
    }
  }

  /** Saves all that is not on disk yet. */
  flush(): Promise<void> {
    return this.#exclusively(() => this.#save(this.#cache.slots, "any"));
  }

  /** Forgets what was computed for one `cache.key`, or everything. */
  clearCache(key?: string): Promise<void> {
    return this.#exclusively(() => this.#cache.clear(key && chatTag(key), (slot) => this.#running.has(slot)));
  }

  #enqueue<Result>(work: Work<Result>, terms: Pick<Job, "rank" | "claim" | "onBegun">): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.add({ ...terms, work, lost: [], resolve: resolve as Job["resolve"], reject });
      if (!this.#looping) void this.#loop();
    });
  }

  #exclusively(action: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(action);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #loop(): Promise<void> {
    this.#looping = true;
    clearTimeout(this.#idleTimer);
    let savedAt = performance.now();
    while (this.#waiting.size > 0 || this.#running.size > 0) {
      await this.#gate.pass(() => this.#exclusively(() => this.#advance()));
      if (performance.now() - savedAt < busySaveMs) continue;
      await this.#exclusively(() => this.#save(this.#cache.slots, "urgent"));
      savedAt = performance.now();
    }
    this.#looping = false;
    this.#idleTimer = setTimeout(() => this.#exclusively(() => this.#saveWhileIdle()), idleSaveMs);
  }

  async #saveWhileIdle(): Promise<void> {
    for (const slot of this.#answered) {
      if (this.#looping) return;
      this.#answered.delete(slot);
      await this.#cache.save(slot, "worthwhile");
    }
  }

  async #save(slots: Slot[], urgency: Urgency): Promise<void> {
    for (const slot of slots) await this.#cache.save(slot, urgency);
  }

  async #advance(): Promise<void> {
    await this.#dropCancelled();
    for (const job of [...this.#waiting].sort((a, b) => a.rank - b.rank)) await this.#admit(job);
    if (this.#reportedQueue !== this.#waiting.size) this.#report({ type: "queue", waiting: this.#waiting.size });
    this.#reportedQueue = this.#waiting.size;

    // llama.cpp computes sequences together only when they come in the order of their ids.
    const needs = this.#cache.slots.flatMap((slot) => {
      const job = this.#running.get(slot);
      if (!job) return [];
      const tokens = Math.min(job.lost.length || job.work.tokensToCompute, slot.toLandmark);
      const writing = job.lost.length === 0 && slot.length >= job.work.prompt.length;
      return [{ slot, job, rank: job.rank, tokens, writing }];
    });
    const allowances = shareBatch(needs, this.#sizes);
    const steps = await Promise.all(
      needs.map(async (need) => {
        const [result] = await Promise.allSettled([step(need.job, need.slot, allowances.get(need) ?? 0)]);
        return { ...need, result };
      }),
    );
    for (const { slot, job, result } of steps) {
      if (result.status === "rejected") await this.#fail(slot, job, result.reason);
      else {
        await this.#cache.passLandmark(slot);
        if (result.value === undefined) continue;
        // An answer that has ended has its long prompt on disk, however soon the process is killed.
        await this.#release(slot, job);
        job.resolve(result.value);
      }
    }
  }

  async #dropCancelled(): Promise<void> {
    for (const job of this.#waiting) {
      if (!job.work.signal.aborted) continue;
      this.#waiting.delete(job);
      job.work.dispose();
      job.reject(job.work.signal.reason);
    }
    for (const [slot, job] of this.#running) {
      if (!job.work.signal.aborted) continue;
      // Work ahead is cancelled for someone who is waiting.
      await this.#release(slot, job, job.rank !== ranks.ahead);
      job.reject(job.work.signal.reason);
    }
  }

  async #admit(job: Job): Promise<void> {
    const slot = this.#slotFor(job);
    if (!slot) return;
    const { work, suspended } = job;
    await this.#suspend(slot);
    this.#waiting.delete(job);
    this.#running.set(slot, job);
    this.#answered.delete(slot);
    try {
      if (suspended) {
        await this.#cache.fill(slot, suspended.tokens, { ...job.claim, reusable: suspended.tokens.length });
        job.lost = suspended.tokens.slice(slot.length);
        job.suspended = undefined;
        return;
      }
      expectTokens(slot.sequence.context, work.prompt.length);
      const found = await this.#cache.fill(slot, work.prompt, job.claim);
      job.onBegun?.(found);
      work.begin(slot.sequence);
      if (work.tokensToCompute > 0) return;
      await this.#release(slot, job);
      job.resolve(undefined);
    } catch (error) {
      await this.#fail(slot, job, error);
    }
  }

  /** A free slot, or else that of the least urgent work, if this is more urgent. */
  #slotFor({ work: { prompt }, rank, claim, suspended }: Job): Slot | undefined {
    const running = [...this.#running];
    if (rank === ranks.ahead && running.length > 0) return undefined;
    const outranked = running.filter(([, other]) => other.rank > rank).sort(([, a], [, b]) => b.rank - a.rank);
    const free = this.#cache.slots.filter((slot) => !this.#running.has(slot));
    if (suspended) return [...free, ...outranked.map(([slot]) => slot)].find((slot) => slot === suspended.slot);
    if (free.length + outranked.length === 0) return undefined;
    const leaders = running.filter(([, other]) => other.rank <= rank);
    if (leaders.some(([slot, other]) => this.#cache.awaits(prompt, claim, slot, other.work.prompt))) return undefined;
    return chooseSlot(free, prompt, claim) ?? outranked[0]?.[0];
  }

  async #suspend(slot: Slot): Promise<void> {
    const job = this.#running.get(slot);
    if (!job) return;
    job.suspended = { slot, tokens: [...slot.tokens, ...job.lost] };
    this.#waiting.add(job);
    await this.#cache.save(slot, "worthwhile");
  }

  /** After a failed step the sequence may hold tokens that the library's own list does not. */
  async #fail(slot: Slot, job: Job, error: unknown): Promise<void> {
    await slot.sequence.clearHistory();
    await this.#release(slot, job);
    job.reject(error);
  }

  async #release(slot: Slot, job: Job, save = true): Promise<void> {
    job.work.dispose();
    this.#running.delete(slot);
    if (job.rank !== ranks.ahead) this.#answered.add(slot);
    await this.#cache.release(slot);
    if (save) await this.#cache.save(slot, "urgent");
  }
}

async function step({ work, lost }: Job, { sequence }: Slot, allowance: number): Promise<unknown> {
  if (allowance === 0) return undefined;
  if (lost.length === 0) return work.step(sequence, allowance);
  await sequence.evaluateWithoutGeneratingNewTokens(lost.splice(0, allowance));
  return undefined;
}
