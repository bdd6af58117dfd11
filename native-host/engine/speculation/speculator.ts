import type { Token } from "node-llama-cpp";
import type { DraftModel } from "./draft-model.ts";
import type { ForcedText } from "./forced-text.ts";
import { lookUp } from "./lookup.ts";
import { type Guess, Odds } from "./odds.ts";
import { Payoff } from "./payoff.ts";
import { Recent } from "./recent.ts";
import { StepCosts } from "./step-costs.ts";

/** With the token before them they make 32, and CPU kernels work in tiles of four. */
const longestDraft = 31;
/** A draft model reads a long prompt only for an answer that has grown long enough to repay it. */
const reading = { free: 256, perTokenWritten: 16 };

/** What one model's answers share. */
export class Speculation {
  readonly running = new Set<Speculator>();
  readonly warnings: string[] = [];
  readonly draftModel: Pick<DraftModel, "behind" | "guess"> | undefined;
  readonly stepCosts: StepCosts;

  constructor(onGpu: boolean, draftModel?: Speculation["draftModel"]) {
    this.draftModel = draftModel;
    this.stepCosts = new StepCosts(onGpu);
  }
}

/** Drafts one answer's next tokens, when and as far as that is likely to save time. */
export class Speculator {
  readonly #shared: Speculation;
  readonly #forced: ForcedText | undefined;
  readonly #history: Token[];
  readonly #promptLength: number;
  readonly #odds = new Odds();
  readonly #plainSteps = new Recent(5);
  readonly #payoff = new Payoff();
  #candidates: Guess[][] = [];
  /** Set when the draft model was asked for the last draft. */
  #modelMs: number | undefined;

  constructor(shared: Speculation, prompt: Token[], forced?: ForcedText) {
    this.#shared = shared;
    this.#forced = forced;
    this.#history = [...prompt];
    this.#promptLength = prompt.length;
  }

  begin(): void {
    this.#shared.running.add(this);
  }

  end(): void {
    this.#shared.running.delete(this);
  }

  /** Takes note of a step: what it wrote, how many drafted tokens it computed, and its time if it computed no more. */
  learn(written: Token[], drafted: number, ms?: number): void {
    for (const guesses of this.#candidates) this.#odds.learn(guesses, written);
    for (const token of written) this.#forced?.read(token);
    this.#history.push(...written);
    if (ms === undefined || this.#shared.running.size > 1) return;
    const plainMs = this.#plainSteps.median;
    if (drafted === 0) this.#plainSteps.add(ms);
    else if (plainMs) this.#shared.stepCosts.add(drafted, ms / plainMs - 1);
    if (plainMs && this.#modelMs !== undefined) this.#payoff.add(written.length - (ms + this.#modelMs) / plainMs);
  }

  async draft(room: number): Promise<Token[]> {
    const most = Math.min(room, longestDraft);
    const forced = this.#forced?.ahead().slice(0, most) ?? [];
    this.#candidates = [this.#continued([], most), ...(forced.length > 0 ? [this.#continued(forced, most)] : [])];
    this.#modelMs = undefined;
    const free = this.#best();
    if (free.speedUp > 1.3 || most === 0) return free.draft;
    await this.#askModel(most);
    return this.#best().draft;
  }

  #continued(start: Guess[], most: number): Guess[] {
    const history = start.length > 0 ? this.#history.concat(start.map(({ token }) => token)) : this.#history;
    return this.#fitting([...start, ...lookUp(history, most - start.length)]);
  }

  #fitting(guesses: Guess[]): Guess[] {
    return this.#forced?.fitting(guesses) ?? guesses;
  }

  #best(): ReturnType<Odds["best"]> {
    const { stepCosts, running } = this.#shared;
    return this.#candidates
      .map((guesses) => this.#odds.best(guesses, stepCosts.now, Math.max(1, running.size)))
      .reduce((best, one) => (one.speedUp > best.speedUp ? one : best));
  }

  async #askModel(most: number): Promise<void> {
    const { draftModel, running } = this.#shared;
    // Its worth is judged against a plain step, so one must have been timed.
    if (!draftModel || running.size > 1 || !this.#plainSteps.median || !this.#payoff.due()) return;
    const behind = draftModel.behind(this.#history);
    if (behind > reading.free + reading.perTokenWritten * (this.#history.length - this.#promptLength)) return;
    const startedAt = performance.now();
    const guesses = await draftModel.guess(this.#history, most);
    if (!guesses) return;
    this.#modelMs = performance.now() - startedAt;
    this.#candidates.push(this.#fitting(guesses));
  }
}
