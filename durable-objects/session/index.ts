import { DurableObject } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import { RoostError } from "../../contracts/errors.ts";
import type { EventBody, SessionEvent, SessionOptions, SessionView, Source } from "../../contracts/sessions.ts";
import { digest, newId } from "../../core/ids.ts";
import { type Chat, stateOf, summaryOf } from "../../core/session-state.ts";
import migrations from "../../migrations/session/migrations.js";
import type { Feature } from "../../platform/feature.ts";
import { createPlatform, type Env, type Platform } from "../../platform/index.ts";
import type { SessionExport, SessionObject } from "../../platform/objects.ts";
import { openStorage } from "../storage/open.ts";
import { Timers } from "../storage/timers.ts";
import { Driver } from "./driver.ts";
import { SessionLog } from "./log.ts";
import { receipts } from "./tables.ts";

// workerd drops an object with no caller after about a minute, and nothing wakes one after a crash but its alarm.
const watchdogMs = 3000;
const longPollMs = 10_000;
const eventsPerPage = 200;
const maxQueued = 1000;

/** One chat: its log, and the driver of its turns. */
export class DurableSession extends DurableObject<Env> implements SessionObject {
  readonly #features: Feature[];
  readonly #platform: Platform;
  readonly #database: DrizzleSqliteDODatabase;
  readonly #log: SessionLog;
  readonly #timers: Timers;
  readonly #driver: Driver;
  readonly #listeners = new Set<() => void>();

  constructor(state: DurableObjectState, env: Env, features: Feature[]) {
    super(state, env);
    this.#features = features;
    this.#platform = createPlatform(env, features);
    this.#database = openStorage(state, migrations, () => {
      this.#log.load();
      this.#driver.wake();
    });
    this.#log = new SessionLog(this.#database, (before, after) => this.#appended(before, after));
    this.#timers = new Timers(this.#database, state.storage, (job) =>
      job === "watchdog" ? this.#watch() : this.#announce(),
    );
    this.#driver = new Driver({ log: this.#log, platform: this.#platform, features, storage: state.storage });
  }

  async create(id: string, agentId: string, options: SessionOptions): Promise<SessionView> {
    if (!this.#log.exists) this.#log.append([{ type: "session.created", id, agent_id: agentId, options }]);
    return this.view();
  }

  async submit(key: string, text: string, source: Source): Promise<{ id: string; duplicate: boolean }> {
    const textDigest = await digest(text);
    const { queue, turn } = this.#log.chat;
    const receipt = this.#database.select().from(receipts).where(eq(receipts.key, key)).get();
    if (receipt?.textDigest === textDigest) return { id: receipt.messageId, duplicate: true };
    if (receipt) throw new RoostError("conflict", "This Idempotency-Key was used for another text. Use a new key.");
    if (queue.length >= maxQueued) {
      throw new RoostError("rate_limited", `This chat has ${maxQueued} messages waiting. Let it catch up first.`);
    }
    const id = newId("message_");
    const message = { id, at: new Date().toISOString(), role: "user", text, source, queued: true } as const;
    // A new message is the owner's word on a paused turn, and takes its place.
    const supersede: EventBody[] = turn?.pausedBecause ? [{ type: "turn.cancelled" }] : [];
    this.#log.append([...supersede, { type: "message.queued", message }], () =>
      this.#database.insert(receipts).values({ key, messageId: id, textDigest }).run(),
    );
    this.#driver.wake();
    return { id, duplicate: false };
  }

  async view(): Promise<SessionView> {
    const { chat } = this.#log;
    return {
      ...chat.options,
      ...summaryOf(chat),
      cursor: chat.cursor,
      messages: [...this.#log.messages({ queued: false }), ...this.#log.messages({ queued: true })],
      draft: chat.turn?.draft ?? null,
      notice: chat.turn?.pausedBecause ?? chat.turn?.delay?.error.message ?? null,
      error: chat.error,
      approvals: [],
    };
  }

  async change(options: Partial<SessionOptions>): Promise<SessionView> {
    this.#log.append([{ type: "session.changed", options: { ...this.#log.chat.options, ...options } }]);
    return this.view();
  }

  async cancel(): Promise<void> {
    const { turn } = this.#log.chat;
    if (!turn || turn.cancelled) return;
    this.#log.append([{ type: "turn.cancelled" }]);
    this.#driver.interrupt();
  }

  async resume(): Promise<void> {
    const { turn, error } = this.#log.chat;
    if (turn ? !turn.pausedBecause : !error) return;
    this.#log.append([{ type: "turn.resumed" }]);
    this.#driver.wake();
  }

  async eventsAfter(cursor: number): Promise<SessionEvent[]> {
    if (this.#log.chat.cursor <= cursor) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, longPollMs);
      this.#listeners.add(resolve);
      await promise;
      this.#listeners.delete(resolve);
      clearTimeout(timer);
    }
    return this.#log.eventsAfter(cursor, eventsPerPage);
  }

  async exportAll(): Promise<SessionExport> {
    return { events: this.#log.eventsAfter(0), receipts: this.#database.select().from(receipts).all() };
  }

  async importAll(data: SessionExport): Promise<void> {
    if (this.#log.exists) throw new RoostError("conflict", "This chat exists. Delete it before importing over it.");
    this.#log.append(data.events, () => {
      for (const receipt of data.receipts) this.#database.insert(receipts).values(receipt).run();
    });
  }

  async erase(): Promise<void> {
    await this.#driver.suspend(async () => {
      await this.ctx.storage.deleteAll();
      openStorage(this.ctx, migrations, () => {
        this.#log.load();
        for (const listener of this.#listeners) listener();
      });
    });
  }

  override alarm(): Promise<void> {
    return this.#timers.runDue();
  }

  #appended(before: Chat | null, after: Chat): void {
    for (const listener of this.#listeners) listener();
    const was = before && summaryOf(before);
    const is = summaryOf(after);
    if (was?.state !== is.state || was.title !== is.title) this.#setTimer("announce", 0);
    if (was?.state !== is.state && is.state === "running") this.#setTimer("watchdog", watchdogMs);
  }

  #setTimer(job: "announce" | "watchdog", inMs: number): void {
    this.#timers.set({ name: job, job, dueAt: Date.now() + inMs, payload: {} });
  }

  async #watch(): Promise<void> {
    if (!this.#log.exists || stateOf(this.#log.chat) !== "running") return;
    this.#setTimer("watchdog", watchdogMs);
    this.#driver.wake();
  }

  async #announce(): Promise<void> {
    const { chat } = this.#log;
    for (const feature of this.#features) await feature.sessionChanged?.(this.#platform, summaryOf(chat), chat.cursor);
  }
}
