import { RoostError } from "../../contracts/errors.ts";
import type { LocalModel } from "../../contracts/local-models.ts";
import type { ResidentModel } from "../../contracts/system.ts";
import { Backoff } from "../processes/backoff.ts";
import { EngineProcess, type Launch } from "./engine-process.ts";

const idleMs = 15 * 60_000;
const mostRequests = 64;

type Resident = { model: LocalModel; process: EngineProcess; users: number; unloadWhenIdle: boolean };
type Waiter = { model: LocalModel; admit: (resident: Resident) => void; refuse: (error: unknown) => void };

/** Owns the one resident model. Requests enter in order, so one for another model is never starved. */
export class Residency {
  readonly #launch: Launch;
  readonly #backoff = new Backoff();
  readonly #waiting = new Set<Waiter>();
  #resident: Resident | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #restartTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  /** Runs `work` once the model has the engine, and keeps it there until `work` ends. */
  async use(model: LocalModel, signal: AbortSignal, work: (process: EngineProcess) => Promise<void>): Promise<void> {
    const resident = await this.#enter(model, signal);
    try {
      await work(resident.process);
    } finally {
      resident.users--;
      this.#advance();
    }
  }

  describe(): ResidentModel[] {
    if (!this.#resident) return [];
    const { model, process, users } = this.#resident;
    if (!process.placement || process.failure) return [];
    const { device, context_size } = process.placement;
    return [{ id: model.id, device, context_size, active_requests: users }];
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

  async #enter(model: LocalModel, signal: AbortSignal): Promise<Resident> {
    signal.throwIfAborted();
    if (this.#closed) throw stopping();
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
      this.#waiting.delete(waiter);
      this.#resident.users++;
      waiter.admit(this.#resident);
    }
    const resident = this.#resident;
    if (!resident || resident.users > 0) return;
    if (this.#waiting.size > 0 || resident.unloadWhenIdle) void this.#evict(resident);
    else this.#idleTimer = setTimeout(() => this.#evict(resident), idleMs).unref();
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
    return { model, process, users: 0, unloadWhenIdle: false };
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

function stopping(): RoostError {
  return new RoostError("unavailable", "Roost is stopping. Try again once it has started.");
}
