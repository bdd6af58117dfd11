import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Happening } from "../../contracts/happenings.ts";
import type { CheckRun, Team, TeamTask } from "../../contracts/teams.ts";
import { planColumns, type Report } from "../plans/index.ts";

/** A message to a member, until the member has answered it. */
export interface Ask {
  /** Both are stored before it is sent, so sending it again adds nothing. */
  key: string;
  text: string;
  /** Once the chat has told of it. */
  message_id: string | null;
  begun: boolean;
  /** The last event of the chat that has been taken in. */
  cursor: number;
  /** The last words of each turn since. */
  answers: string[];
  /** The team's used seconds when it was made. */
  since: number;
  /** Why its turn is to be cancelled, until it has been. */
  stopping: "budget" | "timeout" | null;
  waits: string | null;
}

/** Work of the host's, which one long job does. `serial` tells it from every other of the team's. */
export interface Chore<Kind> {
  kind: Kind;
  serial: number;
}
export type TaskChore = "open" | "commit" | "check" | "show" | "merge" | "close";
export type TeamChore = "open" | "check" | "close";

export interface StoredTask extends Omit<TeamTask, "waits"> {
  /** To its worker while it is `working`, and to the orchestrator while it is in `review`. */
  ask: Ask | null;
  chore: Chore<TaskChore> | null;
  /** Its worker's chat has had the whole of it. */
  briefed: boolean;
  /** What its worker last said, until that is part of evidence. */
  said: string | null;
  /** How often the orchestrator has been asked about the latest evidence. */
  reviews: number;
  /** The files that its worker has to resolve. */
  conflicts: string[];
  /** How many of its setbacks came before the owner last gave it another go. */
  forgiven: number;
  /** After an error, the next round waits for this time. */
  not_before: number;
  closed: boolean;
}

/** What the owner and the routing rules are still to be told. */
export interface Tidings {
  id: string;
  report?: Report;
  happening?: Happening;
}

export const teamTable = sqliteTable(
  "teams",
  {
    ...planColumns(),
    working_folder: text().notNull(),
    backend: text(),
    workers: integer().notNull(),
    reviewer: text().$type<Team["reviewer"]>().notNull(),
    check: text(),
    branch: text().notNull(),
    base: text().notNull(),
    head: text().notNull(),
    tasks: text({ mode: "json" }).$type<StoredTask[]>().notNull(),
    /** The orchestrator's. It is chosen at once, so that the planner's calls are counted under it. */
    session_id: text().notNull(),
    has_chat: integer({ mode: "boolean" }).notNull().default(false),
    /** Every chat that it has had, since one that is deleted has still used its budget. */
    chats: text({ mode: "json" }).$type<string[]>().notNull(),
    chore: text({ mode: "json" }).$type<Chore<TeamChore>>(),
    last_check: text({ mode: "json" }).$type<CheckRun>(),
    /** The chore whose commit the worktree for checks holds. */
    checking: integer(),
    /** How many checks in a row a kill has cut short. */
    cut_checks: integer().notNull().default(0),
    outbox: text({ mode: "json" }).$type<Tidings[]>().notNull().default([]),
    warnings: text({ mode: "json" }).$type<string[]>().notNull().default([]),
    brought_home: text({ mode: "json" }).$type<Team["brought_home"]>(),
    closed: integer({ mode: "boolean" }).notNull().default(false),
    /** The driver has something to do for it. */
    owed: integer({ mode: "boolean" }).notNull().default(true),
  },
  (table) => [index("teams_owed").on(table.owed)],
);
export type TeamRow = typeof teamTable.$inferSelect;
