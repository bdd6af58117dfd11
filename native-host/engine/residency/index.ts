import { RoostError } from "../../../contracts/errors.ts";
import type { ResidentModel } from "../../../contracts/system.ts";
import { Backoff } from "../../processes/backoff.ts";
import type { EngineProcess } from "../engine-process.ts";
import { ranks } from "../priority.ts";
import { roomBeside } from "./memory.ts";
import { Resident, type Wanted } from "./resident.ts";
import { Turns } from "./turns.ts";

type Policy = {
  start: (wanted: Wanted) => EngineProcess;
  idleSeconds: () => number;
  severalModels: () => boolean;
  /** Counts a request's equals and betters, so that lower work never has it refused. */
  mostRequests: number;
};
type Visit = Wanted & { rank?: number; keepAliveSeconds?: number | undefined; signal?: AbortSignal | undefined };
type Waiter = Wanted & { rank: number; admit: (resident: Resident) => void; refuse: (error: unknown) => void };

/** Owns a role's resident models. Requests enter by rank, then in order, so one for another model is never starved. */
export class Residency {
  readonly #policy: Policy;
  readonly #backoff = new Backoff();
  readonly #waiting = new Set<Waiter>();
  readonly #residents = new Set<Resident>();
  readonly #turns = new Turns(this.#residents);
  #idleTimer: NodeJS.Timeout | undefined;
  #restartTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  get busy(): boolean {
    return [...this.#residents].some(({ answering }) => answering);
  }

  get waiting(): number {
    return [...this.#waiting].filter(({ rank }) => rank < ranks.ahead).length;
  }

  processes(id?: string): EngineProcess[] {
    return [...this.#residents].filter(({ model }) => (id ?? model.id) === model.id).map(({ process }) => process);
  }

  holds(wanted: Wanted): boolean {
    return [...this.#residents].some((resident) => resident.serves(wanted));
  }

  /** Whether work ahead could have this model without taking it from anyone, and would not be unloaded at once. */
  welcomes(wanted: Wanted): boolean {
    if (this.waiting > 0) return false;
    if (this.holds(wanted)) return true;
    const spokenFor = [...this.#residents].some((resident) => resident.spokenFor);
    return this.#policy.idleSeconds() !== 0 && (!spokenFor || this.#hasRoom({ ...wanted, rank: ranks.ahead }));
  }

  /** Runs `work` once the model has the engine, and keeps it there until `work` ends. */
  async use<Result>(visit: Visit, work: (process: EngineProcess) => Promise<Result>): Promise<Result> {
    const { keepAliveSeconds, rank = ranks.person, signal = new AbortController().signal } = visit;
    signal.throwIfAborted();
    this.#checkCapacity(rank);
    const { promise, resolve, reject } = Promise.withResolvers<Resident>();
    const waiter = { ...visit, rank, admit: resolve, refuse: reject };
    const leave = (): void => {
      reject(signal.reason);
      this.#waiting.delete(waiter);
      this.advance();
    };
    signal.addEventListener("abort", leave);
    this.#waiting.add(waiter);
    this.advance();
    const resident = await promise.finally(() => signal.removeEventListener("abort", leave));
    resident.keepAliveSeconds = keepAliveSeconds ?? resident.keepAliveSeconds;
    try {
      return await work(resident.process);
    } finally {
      resident.users.delete(waiter);
      resident.lastUsed = Date.now();
      if (rank < ranks.ahead) resident.lastAnswered = resident.lastUsed;
      this.advance();
    }
  }

  /** Runs `work` while no resident model computes. One caller at a time. */
  whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns.lend(work);
  }

  describe(): ResidentModel[] {
    return [...this.#residents].flatMap((resident) => resident.describe());
  }

  /** Answers under way finish first, and the caller does not wait for them. */
  async unload(id: string): Promise<void> {
    const resident = [...this.#residents].find(({ model }) => model.id === id);
    if (!resident) return;
    resident.unloadWhenIdle = true;
    if (resident.users.size === 0) await resident.evict();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#restartTimer);
    for (const waiter of this.#waiting) waiter.refuse(stopping());
    this.#waiting.clear();
    await Promise.all(this.processes().map((process) => process.stop(stopping())));
  }

  /** Admits, loads and unloads whatever is due. */
  advance(): void {
    if (this.#closed) return;
    for (const waiter of [...this.#waiting].sort((a, b) => a.rank - b.rank)) {
      const resident = [...this.#residents].find((one) => one.serves(waiter)) ?? this.#load(waiter);
      if (!resident) break;
      this.#waiting.delete(waiter);
      resident.users.add(waiter);
      waiter.admit(resident);
    }
    this.#unloadIdle();
    this.#turns.review();
  }

  #checkCapacity(rank: number): void {
    if (this.#closed) throw stopping();
    const { mostRequests } = this.#policy;
    const requests = [...this.#waiting, ...[...this.#residents].flatMap(({ users }) => [...users])];
    if (requests.filter((request) => request.rank <= rank).length < mostRequests) return;
    throw new RoostError("rate_limited", `The engine already has ${mostRequests} requests. Try again shortly.`, {
      details: { retry_after_seconds: 5 },
    });
  }

  /** Even where one model is the rule, another may be loaded beside those that only lower work is using. */
  #hasRoom({ model, rank }: Wanted & { rank: number }): boolean {
    const residents = [...this.#residents];
    if (residents.length === 0) return true;
    if (residents.some((resident) => resident.model.id === model.id)) return false;
    const allowed = this.#policy.severalModels() || residents.every((one) => one.answering && one.rank > rank);
    return allowed && model.size_bytes <= roomBeside(residents.map((resident) => resident.model.size_bytes));
  }

  #load(waiter: Waiter): Resident | undefined {
    if (this.#restartTimer) return undefined;
    if (this.#hasRoom(waiter)) return this.#start(waiter);
    // One at a time, as the first to go may make room enough.
    if (this.processes().some(({ failure }) => failure)) return undefined;
    const outdated = [...this.#residents].filter(({ model }) => model.id === waiter.model.id);
    void this.#idle()
      .find((resident) => outdated.length === 0 || outdated.includes(resident))
      ?.evict();
    return undefined;
  }

  /** The one unused for longest first. */
  #idle(): Resident[] {
    return [...this.#residents]
      .filter(({ users, process }) => users.size === 0 && !process.failure)
      .sort((a, b) => a.lastUsed - b.lastUsed);
  }

  #unloadIdle(): void {
    clearTimeout(this.#idleTimer);
    for (const resident of this.#idle()) {
      const others = [...this.#residents].filter((other) => other !== resident && !other.process.failure);
      // A person's model stays between turns while the others only work in the background.
      const crowded =
        !this.#policy.severalModels() && others.some((other) => !other.answering || other.rank === ranks.person);
      if (crowded || resident.unloadWhenIdle || resident.expiresAt <= Date.now()) void resident.evict();
    }
    const [next] = this.#idle().sort((a, b) => a.expiresAt - b.expiresAt);
    if (!next || !Number.isFinite(next.expiresAt)) return;
    this.#idleTimer = setTimeout(() => next.evict(), next.expiresAt - Date.now()).unref();
  }

  #start(wanted: Wanted): Resident {
    const process = this.#policy.start(wanted);
    const resident = new Resident(wanted, process, this.#policy.idleSeconds);
    this.#residents.add(resident);
    this.#backoff.started();
    void process.exited.then(() => {
      this.#residents.delete(resident);
      if (process.failure?.code === "engine_failed" && !this.#closed) {
        this.#restartTimer ??= setTimeout(() => {
          this.#restartTimer = undefined;
          this.advance();
        }, this.#backoff.exited());
      }
      this.advance();
    });
    return resident;
  }
}

function stopping(): RoostError {
  return new RoostError("unavailable", "Roost is stopping. Try again once it has started.");
}
