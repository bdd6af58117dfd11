import type { LlamaContext, LlamaModel, Token } from "node-llama-cpp";
import { diagnose, findNearest, type Miss } from "./diagnose.ts";
import { type Held, sharedLength, type Tags } from "./prefix.ts";
import { Slot } from "./slot.ts";
import type { StateKind, StateStore } from "./state-store.ts";

export type Claim = Tags & {
  /** How much of the prompt its chat's next prompt is sure to repeat. */
  stem: number;
  /** The most of the prompt that the cache may give. */
  reusable: number;
};
export type Found = { source: "memory" | "disk" | "nothing"; miss: Miss | undefined };

/**
 * llama.cpp writes a state only whole, so it is written again only once this share of it is new. That keeps a chat's
 * writes in proportion to its length. Moving a token's state takes about 1/256 as long as computing it.
 */
const newShare = { urgent: 1 / 16, worthwhile: 1 / 256, any: 0 };
export type Urgency = keyof typeof newShare;

/** A shorter prefix is computed about as soon as it is fetched. */
const leastTokens = 64;
const leastGain = 16;

/** Decides which states are in the sequences and which on disk. One call at a time, and none during a step. */
export class PromptCache {
  readonly slots: Slot[];
  readonly #model: LlamaModel;
  readonly #store: StateStore;
  /** A saved state that is longer can be continued, but not cut back. */
  #longestCuttable: number;

  constructor(context: LlamaContext, store: StateStore) {
    this.#model = context.model;
    this.#store = store;
    this.slots = Array.from(
      { length: context.totalSequences },
      () => new Slot(context.getSequence({ checkpoints: { max: 4 } })),
    );
    const recurrent = this.slots.some(({ sequence }) => sequence.needsCheckpoints);
    this.#longestCuttable = recurrent ? 0 : context.model.fileInsights.swaSize || Number.POSITIVE_INFINITY;
  }

  /** Leaves in the slot the longest start of `prompt` that can be had. */
  async fill(slot: Slot, prompt: Token[], claim: Claim): Promise<Found> {
    const { caller, chat, stem, reusable } = claim;
    const wanted = prompt.slice(0, reusable);
    const nearest = findNearest(of(caller, [...this.slots, ...this.#store.states]), prompt);
    const losesTokens = slot.offers(prompt, caller) < slot.length;
    if (losesTokens && !slot.isContinuedBy(prompt, claim)) await this.save(slot, "worthwhile");
    await slot.rewind(slot.caller === caller ? wanted : []);
    slot.caller = caller;
    await this.#publish(wanted, slot);
    const { loaded, damaged } = await this.#fetch(wanted, slot);

    slot.chat = chat;
    slot.stem = stem;
    slot.landmarks.clear();
    const parts = nearest.shared < Math.min(nearest.tokens.length, stem);
    if (parts && nearest.shared - slot.length >= leastTokens) this.#mark(slot, nearest.shared, "fork");
    this.#mark(slot, stem, "opening");
    const cached = slot.length;
    return {
      source: cached === 0 ? "nothing" : loaded ? "disk" : "memory",
      miss: diagnose(this.#model, prompt, nearest, { cached, damaged }),
    };
  }

  /** Whether a prompt should wait for `leader`, which is about to compute a start that they share. */
  awaits(prompt: Token[], { caller }: Tags, leader: Slot, leaderPrompt: Token[]): boolean {
    if (caller !== leader.caller) return false;
    const shared = Math.min(sharedLength(prompt, leaderPrompt), prompt.length - 1);
    if (!this.#store.enabled || shared < leastTokens || leader.length >= shared) return false;
    this.#mark(leader, shared, "fork");
    return true;
  }

  /** Keeps the state if the slot has just reached a landmark. */
  async passLandmark(slot: Slot): Promise<void> {
    const kind = slot.landmarks.get(slot.length);
    if (!slot.landmarks.delete(slot.length)) return;
    await slot.sequence.takeCheckpoint();
    await this.save(slot, kind === "fork" ? "worthwhile" : "urgent", kind);
  }

  async save(slot: Slot, urgency: Urgency, kind: StateKind = "latest"): Promise<void> {
    const { tokens, length, caller, chat } = slot;
    if (slot.forgotten || length < leastTokens || !this.#store.enabled) return;
    this.#store.refresh();
    // A chat's latest state may be of no use to its next prompt, so it does not stand in for a landmark.
    const saved = of(caller, this.#store.states).filter((state) => kind === "latest" || state.kind !== "latest");
    const unsaved = length - (this.#best(saved, tokens)?.reach ?? 0);
    if (unsaved > length * newShare[urgency]) {
      await this.#store.save(slot.sequence, { kind, caller, chat, stem: Math.min(slot.stem, length) });
    }
  }

  async release(slot: Slot): Promise<void> {
    slot.lastUsed = performance.now();
    if (slot.forgotten) await slot.sequence.clearHistory();
    slot.forgotten = false;
  }

  async clear(chat: string | undefined, inUse: (slot: Slot) => boolean): Promise<void> {
    const unwanted = (held: Held): boolean => chat === undefined || held.chat === chat;
    this.#store.drop(unwanted);
    for (const slot of this.slots.filter(unwanted)) {
      if (inUse(slot)) slot.forgotten = true;
      else await slot.sequence.clearHistory();
    }
  }

  /** A state goes from one sequence to another by way of a file: llama.cpp's own copy takes the unused cells too. */
  async #publish(wanted: Token[], target: Slot): Promise<void> {
    const atHand = Math.max(target.length, this.#best(of(target.caller, this.#store.states), wanted)?.reach ?? 0);
    const other = this.#best(of(target.caller, this.slots), wanted);
    if (other && isGain(other.reach - atHand, other.held)) await this.save(other.held, "any");
  }

  async #fetch(wanted: Token[], slot: Slot): Promise<{ loaded: boolean; damaged: boolean }> {
    let damaged = false;
    for (;;) {
      const best = this.#best(of(slot.caller, this.#store.states), wanted);
      if (!best || !isGain(best.reach - slot.length, best.held)) return { loaded: false, damaged };
      const outcome = await this.#store.load(best.held, slot.sequence);
      damaged ||= outcome === "damaged";
      if (outcome !== "loaded") continue;
      // Some architectures have a window that their file does not declare.
      if (slot.sequence.stateCellsStartIndex > 0) {
        this.#longestCuttable = Math.min(this.#longestCuttable, slot.length - slot.sequence.stateCellsStartIndex);
      }
      await slot.sequence.takeCheckpoint();
      await slot.rewind(wanted);
      return { loaded: true, damaged };
    }
  }

  /** Which of these, once saved and loaded, gives the most of `wanted`; of equals, the smallest. */
  #best<One extends Held>(candidates: readonly One[], wanted: Token[]): { held: One; reach: number } | undefined {
    return candidates
      .map((held) => {
        const { tokens } = held;
        const shared = sharedLength(tokens, wanted);
        const usable = shared === tokens.length || tokens.length <= this.#longestCuttable;
        return { held, size: tokens.length, reach: usable ? shared : 0 };
      })
      .sort((a, b) => b.reach - a.reach || a.size - b.size)[0];
  }

  #mark(slot: Slot, at: number, kind: StateKind): void {
    const needed = Number.isFinite(this.#longestCuttable) && at > slot.length;
    if (needed && slot.landmarks.get(at) !== "fork") slot.landmarks.set(at, kind);
  }
}

function of<One extends Held>(caller: string, all: readonly One[]): One[] {
  return all.filter((held) => held.caller === caller);
}

function isGain(tokens: number, source: Held): boolean {
  return tokens >= Math.max(leastGain, source.tokens.length * 2 * newShare.worthwhile);
}
