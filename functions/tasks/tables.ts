import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { TaskStep } from "../../contracts/tasks.ts";
import { planColumns, type Report } from "../plans/index.ts";

export interface StoredStep extends TaskStep {
  /** How many messages have asked for it. With its place in the plan, that is the key of the latest. */
  sends: number;
  /** How many of its failures came before the owner last resumed it. */
  forgiven: number;
  /** Of the latest send, once the chat has told of it. */
  message_id: string | null;
  /** That message has left the chat's queue. */
  begun: boolean;
  /** The model that last checked it, if that is too small for agent work. */
  weak_checker?: string;
  /** The task's used seconds when this attempt began. */
  since: number;
  /** After an error, the next attempt waits for this time. */
  not_before: number;
}

export const taskTable = sqliteTable(
  "tasks",
  {
    ...planColumns(),
    working_folder: text(),
    /** These two are those of the chat that it came from. */
    audience: text(),
    memory: integer({ mode: "boolean" }).notNull().default(true),
    from_session_id: text(),
    from_message_id: text(),
    steps: text({ mode: "json" }).$type<StoredStep[]>().notNull(),
    /** Chosen at once, so that the planner's calls are counted under it. */
    session_id: text().notNull().unique(),
    has_chat: integer({ mode: "boolean" }).notNull().default(false),
    /** The last event of that chat which has been taken in. */
    cursor: integer().notNull().default(0),
    /** Why the running step's turn is to be cancelled, until it has been. */
    stopping: text().$type<"task" | "timeout">(),
    /** What the owner is still to be told. */
    report: text({ mode: "json" }).$type<Report>(),
  },
  (table) => [
    index("tasks_status").on(table.status),
    index("tasks_created").on(table.created_at),
    index("tasks_from").on(table.from_session_id),
    index("tasks_stopping").on(table.stopping),
    index("tasks_report").on(table.report),
  ],
);
export type TaskRow = typeof taskTable.$inferSelect;
