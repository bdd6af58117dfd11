import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { continues, type Held, sharedLength, type Tags } from "./prefix.ts";
import type { StateKind } from "./state-store.ts";

/** A sequence of the context, which is the cache's memory. */
export class Slot implements Held {
  readonly sequence: LlamaContextSequence;
  /** Lengths at which the prompt's computing stops, for the state there to be kept. */
  readonly landmarks = new Map<number, StateKind>();
  caller = "";
  chat = "";
  stem = 0;
  lastUsed = 0;
  /** The cache was cleared while this was in use. */
  forgotten = false;

  constructor(sequence: LlamaContextSequence) {
    this.sequence = sequence;
  }

  get tokens(): Token[] {
    return this.sequence.contextTokens;
  }

  get length(): number {
    return this.sequence.nextTokenIndex;
  }

  get toLandmark(): number {
    return Math.min(...[...this.landmarks.keys()].map((at) => at - this.length).filter((tokens) => tokens > 0));
  }

  /** A new chat's draft has only the agent's prompt for a stem, and every chat of that agent begins so. */
  isContinuedBy(prompt: number[], { caller, chat }: Tags): boolean {
    return caller === this.caller && chat === this.chat && continues(prompt, this);
  }

  /** How much of a caller's prompt is here for that caller to use. */
  offers(prompt: number[], caller: string): number {
    return caller === this.caller ? sharedLength(this.tokens, prompt) : 0;
  }

  /** Keeps as much of the start of `wanted` as the model can go on from, and nothing else. */
  async rewind(wanted: Token[]): Promise<void> {
    const { sequence } = this;
    const shared = sequence.compareContextTokens(wanted).firstDifferentIndex;
    if (shared === this.length) return;
    // A state from disk has only its last window, and the library would go back into a window with holes.
    const start = sequence.needsCheckpoints ? 0 : sequence.stateCellsStartIndex;
    const window = sequence.model.fileInsights.swaSize ?? Number.POSITIVE_INFINITY;
    if (start > 0 && shared < start + window) await sequence.clearHistory();
    else await sequence.adaptStateToTokens(wanted, false);
  }
}
