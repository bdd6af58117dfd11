import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { MissedPolicy, Schedule } from "../../contracts/schedules.ts";
import { triggerTable } from "../triggers/index.ts";

/** When a trigger is due. Times are in milliseconds. */
export const scheduleTable = sqliteTable(
  "schedules",
  {
    id: text()
      .primaryKey()
      .references(() => triggerTable.id, { onDelete: "cascade" }),
    cron: text(),
    at: integer(),
    every: integer(),
    since: integer().notNull(),
    timezone: text(),
    /** The machine's zone when `next_at` was worked out. */
    machine_zone: text().notNull(),
    /** It moves forward in the transaction that records the times before it, and back only with the clock. */
    next_at: integer(),
    missed: text().$type<MissedPolicy>().notNull().default("once"),
    wake: integer({ mode: "boolean" }).notNull().default(false),
    created_by: text().$type<Schedule["created_by"]>().notNull().default("owner"),
  },
  (table) => [index("schedules_next").on(table.next_at)],
);
export type ScheduleRow = typeof scheduleTable.$inferSelect;
