import { asc, eq, gt } from "drizzle-orm";
import type { DrizzleSqliteDODatabase } from "drizzle-orm/durable-sqlite";
import { RoostError } from "../../contracts/errors.ts";
import type { EventBody, SessionEvent, SessionMessage } from "../../contracts/sessions.ts";
import { type Chat, reduce, stateOf } from "../../core/session-state.ts";
import { events, messages, snapshot } from "./tables.ts";

/** A session's numbered events, and the views that change in the same transaction. */
export class SessionLog {
  readonly #database: DrizzleSqliteDODatabase;
  readonly #appended: (before: Chat | null, after: Chat) => void;
  #chat: Chat | null = null;

  constructor(database: DrizzleSqliteDODatabase, appended: (before: Chat | null, after: Chat) => void) {
    this.#database = database;
    this.#appended = appended;
  }

  load(): void {
    const stored = this.#database.select().from(snapshot).get()?.chat ?? null;
    this.#chat = this.eventsAfter(stored?.cursor ?? 0).reduce((chat, event) => reduce(chat, event, event.at), stored);
  }

  get exists(): boolean {
    return this.#chat !== null;
  }

  get chat(): Chat {
    if (!this.#chat) throw new RoostError("not_found", "This chat has been deleted. Start a new one.");
    return this.#chat;
  }

  /** Stores all of the events or none. An imported event brings its own time. */
  append(bodies: (EventBody & { at?: string })[], alongside: () => void = () => {}): void {
    if (bodies.length === 0) return;
    const before = this.#chat;
    const now = new Date().toISOString();
    this.#chat = this.#database.transaction(() => {
      let chat = before;
      for (const { at = now, ...body } of bodies) {
        chat = reduce(chat, body, at);
        this.#store({ ...body, number: chat.cursor, at, state: stateOf(chat) });
      }
      // A snapshot per delta would rewrite the draft each time; `load` replays them instead.
      if (chat && bodies.some(({ type }) => type !== "answer.delta")) {
        this.#database
          .insert(snapshot)
          .values({ id: 1, chat })
          .onConflictDoUpdate({ target: snapshot.id, set: { chat } })
          .run();
      }
      alongside();
      return chat;
    });
    this.#appended(before, this.chat);
  }

  eventsAfter(cursor: number, limit = Number.MAX_SAFE_INTEGER): SessionEvent[] {
    const later = this.#database.select().from(events).where(gt(events.number, cursor));
    return later
      .orderBy(asc(events.number))
      .limit(limit)
      .all()
      .map(({ event }) => event);
  }

  messages({ queued }: { queued: boolean }): SessionMessage[] {
    const rows = this.#database
      .select()
      .from(messages)
      .where(eq(messages.queued, queued))
      .orderBy(asc(messages.position));
    return rows.all().map(({ message }) => (message.role === "user" ? { ...message, queued } : message));
  }

  #store(event: SessionEvent): void {
    const position = event.number;
    this.#database.insert(events).values({ number: position, event }).run();
    if ("message" in event) {
      const { message } = event;
      this.#database
        .insert(messages)
        .values({ id: message.id, queued: message.role === "user", position, message })
        .run();
    } else if (event.type === "turn.started") {
      this.#database.update(messages).set({ queued: false, position }).where(eq(messages.id, event.message_id)).run();
    }
  }
}
