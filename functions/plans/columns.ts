import { integer, type SQLiteColumn, type SQLiteTable, text } from "drizzle-orm/sqlite-core";
import type { InboxNotification } from "../../contracts/inbox.ts";
import type { BudgetName, TaskBudget, TaskStatus, TaskUse } from "../../contracts/tasks.ts";
import type { WorkSettings } from "../../contracts/triggers.ts";

export type Report = Pick<InboxNotification, "id" | "level" | "title" | "body">;

/** The columns of every table whose rows hold a plan. */
export const planColumns = () => ({
  id: text().primaryKey(),
  /** Each write names the one that it read. */
  revision: integer().notNull().default(0),
  agent_id: text().notNull(),
  name: text().notNull(),
  goal: text().notNull(),
  model: text(),
  project_id: text(),
  approval: text().$type<WorkSettings["approval"]>().notNull().default("auto"),
  allow: text({ mode: "json" }).$type<string[]>().notNull().default([]),
  dry_run: integer({ mode: "boolean" }).notNull().default(false),
  retries: integer().notNull(),
  budget: text({ mode: "json" }).$type<TaskBudget>().notNull(),
  used: text({ mode: "json" }).$type<TaskUse>().notNull(),
  /** Up to when, in milliseconds, its time has been counted. */
  counted_to: integer().notNull().default(0),
  status: text().$type<TaskStatus>().notNull(),
  reason: text(),
  short_of: text().$type<BudgetName>(),
  created_at: text().notNull(),
  started_at: text(),
  finished_at: text(),
});

export type PlanTable = SQLiteTable & Record<"id" | "revision", SQLiteColumn>;

/** What the shared code reads of such a row. */
export interface PlanRow extends WorkSettings {
  id: string;
  revision: number;
  agent_id: string;
  /** The chat under which the planner's calls are counted. */
  session_id: string;
  budget: TaskBudget;
  used: TaskUse;
  counted_to: number;
  status: TaskStatus;
  reason: string | null;
  short_of: BudgetName | null;
  finished_at: string | null;
}
