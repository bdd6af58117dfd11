import { integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { CoderRun, CoderSettings, Manifest } from "../../contracts/coders.ts";

/** An agent that the owner added, or their changes to a known one. */
export const coderTable = sqliteTable("coders", {
  id: text().primaryKey(),
  settings: text({ mode: "json" }).$type<Partial<CoderSettings>>().notNull(),
  /** The names of its variables. */
  env: text({ mode: "json" }).$type<string[]>().notNull(),
});

/** Where a run that a tool began puts its files. */
export interface CopyTarget {
  folder: string;
  path: string;
  turn: string;
}

export const coderRunTable = sqliteTable("coder_runs", {
  id: text().primaryKey(),
  session_id: text().notNull().unique(),
  coder: text().notNull(),
  instructions: text().notNull(),
  timeout_seconds: integer().notNull(),
  max_files: integer().notNull(),
  max_megabytes: integer().notNull(),
  keep_hours: real().notNull(),
  copy_to: text({ mode: "json" }).$type<CopyTarget>(),
  /** Set before its chat is stopped. */
  stopping: text().$type<"cancelled" | "timeout">(),
  status: text().$type<Exclude<CoderRun["status"], "waiting">>().notNull(),
  reason: text(),
  result: text(),
  manifest: text({ mode: "json" }).$type<Manifest>(),
  /** Its folder is gone, and the chat that began it has been told. */
  settled: integer({ mode: "boolean" }).notNull().default(false),
  created_at: text().notNull(),
  finished_at: text(),
  expires_at: text(),
});
export type RunRow = typeof coderRunTable.$inferSelect;
