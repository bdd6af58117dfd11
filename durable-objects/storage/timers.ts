import { and, asc, eq, gt, lte, min } from "drizzle-orm";
import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import { toRoostError } from "../../contracts/errors.ts";
import type { Timer } from "../../platform/objects.ts";
import { timers } from "./tables.ts";

const longestRetryMs = 60_000;

/**
 * An object's one alarm, over a table. A timer that is due now is an outbox entry: it is written in the same
 * transaction as its cause, and stays until its job has succeeded. A job that resolves with a time runs again then.
 */
export class Timers {
  readonly #database: DrizzleSqliteDODatabase;
  readonly #storage: DurableObjectStorage;
  readonly #runJob: (job: string, payload: unknown) => Promise<unknown>;
  #running: Promise<void> = Promise.resolve();

  constructor(
    database: DrizzleSqliteDODatabase,
    storage: DurableObjectStorage,
    runJob: (job: string, payload: unknown) => Promise<unknown>,
  ) {
    this.#database = database;
    this.#storage = storage;
    this.#runJob = runJob;
  }

  /** workerd commits writes with no await between them together, the alarm included. */
  set(timer: Timer): void {
    // The new row has a new id, so a run of the old one that is under way does not delete it.
    this.#database.delete(timers).where(eq(timers.name, timer.name)).run();
    this.#database.insert(timers).values(timer).run();
    this.#arm();
  }

  /** Rings now. A job that has failed is tried at once, since a clock that was set back would put its retry far off. */
  wake(): Promise<void> {
    const now = Date.now();
    const retries = and(gt(timers.failures, 0), gt(timers.dueAt, now));
    this.#database.update(timers).set({ dueAt: now }).where(retries).run();
    return this.#storage.setAlarm(now);
  }

  all(): Timer[] {
    const { name, dueAt, job, payload } = timers;
    return this.#database.select({ name, dueAt, job, payload }).from(timers).orderBy(asc(timers.id)).all();
  }

  runDue(): Promise<void> {
    const run = (): Promise<void> => this.#runDue();
    this.#running = this.#running.then(run, run);
    return this.#running;
  }

  async #runDue(): Promise<void> {
    const due = this.#database.select().from(timers).where(lte(timers.dueAt, Date.now()));
    for (const { id, job, payload, failures } of due.orderBy(asc(timers.dueAt), asc(timers.id)).all()) {
      try {
        const again = await this.#runJob(job, payload);
        const row = eq(timers.id, id);
        if (typeof again === "number")
          this.#database.update(timers).set({ dueAt: again, failures: 0 }).where(row).run();
        else this.#database.delete(timers).where(row).run();
      } catch (error) {
        console.warn(`job ${job} failed and will run again: ${toRoostError(error).message}`);
        const dueAt = Date.now() + Math.min(500 * 2 ** failures, longestRetryMs);
        this.#database
          .update(timers)
          .set({ dueAt, failures: failures + 1 })
          .where(eq(timers.id, id))
          .run();
      }
    }
    this.#arm();
  }

  #arm(): void {
    const earliest = this.#database
      .select({ dueAt: min(timers.dueAt) })
      .from(timers)
      .get()?.dueAt;
    if (typeof earliest === "number") void this.#storage.setAlarm(Math.max(earliest, Date.now()));
  }
}
