import { RoostError } from "../../contracts/errors.ts";
import type { LocalModel } from "../../contracts/local-models.ts";
import type { ResidentModel } from "../../contracts/system.ts";
import { Backoff } from "../processes/backoff.ts";
import { EngineProcess, type Launch } from "./engine-process.ts";

/** The longest delay that a timer takes. A longer stay is for ever. */
const longestStayMs = 2 ** 31 - 1;

type Limits = { idleSeconds: number; mostRequests: number };
type Visit = { model: LocalModel; keepAliveSeconds?: number | undefined; signal?: AbortSignal | undefined };
type Resident = {
  model: LocalModel;
  process: EngineProcess;
  users: number;
  unloadWhenIdle: boolean;
  stayMs: number;
  lastUsed: number;
};
type Waiter = { model: LocalModel; admit: (resident: Resident) => void; refuse: (error: unknown) => void };

/** Owns the one resident model of a role. Requests enter in order, so one for another model is never starved. */
export class Residency {
  readonly #launch: Launch;
  readonly #limits: Limits;
  readonly #backoff = new Backoff();
  readonly #waiting = new Set<Waiter>();
  #resident: Resident | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #restartTimer: NodeJS.Timeout | undefined;
  #closed = false;
  #paused = false;

  constructor(launch: Launch, limits: Limits) {
    this.#launch = launch;
    this.#limits = limits;
  }

  get busy(): boolean {
    return (this.#resident?.users ?? 0) > 0;
  }

  /** Runs `work` once the model has the engine, and keeps it there until `work` ends. */
  async use<Result>(visit: Visit, work: (process: EngineProcess) => Promise<Result>): Promise<Result> {
    const { model, keepAliveSeconds, signal = new AbortController().signal } = visit;
    const resident = await this.#enter(model, signal);
    if (keepAliveSeconds !== undefined) resident.stayMs = toStayMs(keepAliveSeconds);
    try {
      return await work(resident.process);
    } finally {
      resident.users--;
      resident.lastUsed = Date.now();
      this.#advance();
    }
  }

  /** Runs `work` while the resident model computes nothing. One caller at a time. */
  async whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.#setPaused(true);
    try {
      return await work();
    } finally {
      void this.#setPaused(false);
    }
  }

  describe(): ResidentModel[] {
    if (!this.#resident) return [];
    const { model, process, users, stayMs, lastUsed } = this.#resident;
    if (!process.placement || process.failure) return [];
    const { device, context_size } = process.placement;
    const idleFrom = users > 0 ? Date.now() : lastUsed;
    const expires_at = Number.isFinite(stayMs) ? new Date(idleFrom + stayMs).toISOString() : null;
    return [{ id: model.id, device, context_size, active_requests: users, expires_at }];
  }

  /** Answers under way finish first, and the caller does not wait for them. */
  async unload(id: string): Promise<void> {
    const resident = this.#resident;
    if (resident?.model.id !== id) return;
    resident.unloadWhenIdle = true;
    if (resident.users === 0) await this.#evict(resident);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#restartTimer);
    for (const waiter of this.#waiting) waiter.refuse(stopping());
    this.#waiting.clear();
    await this.#resident?.process.stop(stopping());
  }

  async #setPaused(paused: boolean): Promise<void> {
    this.#paused = paused;
    // A process that has failed computes nothing either.
    await this.#resident?.process.call(paused ? "pause" : "resume", null).catch(() => {});
  }

  async #enter(model: LocalModel, signal: AbortSignal): Promise<Resident> {
    signal.throwIfAborted();
    if (this.#closed) throw stopping();
    const { mostRequests } = this.#limits;
    if (this.#waiting.size + (this.#resident?.users ?? 0) >= mostRequests) {
      throw new RoostError("rate_limited", `The engine already has ${mostRequests} requests. Try again shortly.`, {
        details: { retry_after_seconds: 5 },
      });
    }
    const { promise, resolve, reject } = Promise.withResolvers<Resident>();
    const waiter = { model, admit: resolve, refuse: reject };
    const leave = (): void => {
      reject(signal.reason);
      this.#waiting.delete(waiter);
      this.#advance();
    };
    signal.addEventListener("abort", leave);
    this.#waiting.add(waiter);
    this.#advance();
    return promise.finally(() => signal.removeEventListener("abort", leave));
  }

  #advance(): void {
    clearTimeout(this.#idleTimer);
    if (this.#closed || this.#restartTimer) return;
    for (const waiter of this.#waiting) {
      this.#resident ??= this.#start(waiter.model);
      if (!serves(this.#resident, waiter.model)) break;
      if (this.#paused) void this.#setPaused(true);
      this.#waiting.delete(waiter);
      this.#resident.users++;
      waiter.admit(this.#resident);
    }
    const resident = this.#resident;
    if (!resident || resident.users > 0) return;
    if (this.#waiting.size > 0 || resident.unloadWhenIdle || resident.stayMs === 0) void this.#evict(resident);
    else if (Number.isFinite(resident.stayMs)) {
      this.#idleTimer = setTimeout(() => this.#evict(resident), resident.stayMs).unref();
    }
  }

  #start(model: LocalModel): Resident {
    const process = new EngineProcess(model, this.#launch);
    this.#backoff.started();
    void process.exited.then(() => {
      this.#resident = undefined;
      if (process.failure?.code === "engine_failed" && !this.#closed) {
        this.#restartTimer = setTimeout(() => {
          this.#restartTimer = undefined;
          this.#advance();
        }, this.#backoff.exited());
      }
      this.#advance();
    });
    const stayMs = toStayMs(this.#limits.idleSeconds);
    return { model, process, users: 0, unloadWhenIdle: false, stayMs, lastUsed: Date.now() };
  }

  #evict({ model, process }: Resident): Promise<void> {
    return process.stop(new RoostError("unavailable", `${model.id} was unloaded. Try again.`));
  }
}

/** A model pulled again keeps its id, so the file is compared too. */
function serves({ model, process, unloadWhenIdle }: Resident, wanted: LocalModel): boolean {
  const sameFile = model.id === wanted.id && model.path === wanted.path && model.modified_at === wanted.modified_at;
  return sameFile && !process.failure && !unloadWhenIdle;
}

function toStayMs(seconds: number): number {
  return seconds < 0 || seconds * 1000 > longestStayMs ? Number.POSITIVE_INFINITY : seconds * 1000;
}

function stopping(): RoostError {
  return new RoostError("unavailable", "Roost is stopping. Try again once it has started.");
}
