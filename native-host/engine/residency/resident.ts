import { RoostError } from "../../../contracts/errors.ts";
import type { LocalModel } from "../../../contracts/local-models.ts";
import type { ResidentModel } from "../../../contracts/system.ts";
import type { EngineProcess } from "../engine-process.ts";
import { ranks } from "../priority.ts";

/** The longest delay that a timer takes. A longer stay is for ever. */
const longestStayMs = 2 ** 31 - 1;

/** An agent that has been quiet for less is probably running a tool. */
const betweenStepsMs = 120_000;

export type Wanted = { model: LocalModel; draftModelPath?: string | undefined };

/** A model in its process, who is using it, and how long it stays after that. */
export class Resident {
  readonly model: LocalModel;
  readonly process: EngineProcess;
  readonly users = new Set<{ rank: number }>();
  /** A request's own wish, which holds until the model is unloaded. */
  keepAliveSeconds: number | undefined;
  unloadWhenIdle = false;
  lastUsed = Date.now();
  lastAnswered = 0;
  readonly #draftModelPath: string | undefined;
  readonly #idleSeconds: () => number;

  constructor({ model, draftModelPath }: Wanted, process: EngineProcess, idleSeconds: () => number) {
    this.model = model;
    this.process = process;
    this.#draftModelPath = draftModelPath;
    this.#idleSeconds = idleSeconds;
  }

  /** That of its most urgent user, and infinite with none. */
  get rank(): number {
    return Math.min(...[...this.users].map(({ rank }) => rank));
  }

  get answering(): boolean {
    return this.rank < ranks.ahead;
  }

  /** Whether someone has asked to keep it, or is likely to be back for it in a moment. */
  get spokenFor(): boolean {
    return this.answering || (this.keepAliveSeconds ?? 0) < 0 || Date.now() - this.lastAnswered < betweenStepsMs;
  }

  /** When it is to be unloaded if no request comes. */
  get expiresAt(): number {
    const stayMs = (this.keepAliveSeconds ?? this.#idleSeconds()) * 1000;
    if (stayMs < 0 || stayMs > longestStayMs) return Number.POSITIVE_INFINITY;
    return (this.users.size > 0 ? Date.now() : this.lastUsed) + stayMs;
  }

  /** A model pulled again keeps its id, so the file is compared too. */
  serves({ model: { id, path, modified_at }, draftModelPath }: Wanted): boolean {
    const sameFile = this.model.id === id && this.model.path === path && this.model.modified_at === modified_at;
    return sameFile && this.#draftModelPath === draftModelPath && !this.process.failure && !this.unloadWhenIdle;
  }

  describe(): ResidentModel[] {
    const { placement, failure, queued } = this.process;
    if (!placement || failure) return [];
    const { expiresAt } = this;
    const active_requests = [...this.users].filter(({ rank }) => rank < ranks.ahead).length;
    return [
      {
        id: this.model.id,
        device: placement.device,
        context_size: placement.context_size,
        active_requests,
        queued_requests: Math.min(queued, active_requests),
        expires_at: Number.isFinite(expiresAt) ? new Date(expiresAt).toISOString() : null,
      },
    ];
  }

  evict(): Promise<void> {
    return this.process.stop(new RoostError("unavailable", `${this.model.id} was unloaded. Try again.`));
  }
}
