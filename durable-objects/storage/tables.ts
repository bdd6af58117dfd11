import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { content } from "./codec.ts";

export const timers = sqliteTable(
  "timers",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    name: text().notNull().unique(),
    dueAt: integer("due_at").notNull(),
    job: text().notNull(),
    payload: content().notNull(),
    failures: integer().notNull().default(0),
  },
  (table) => [index("timers_due_at").on(table.dueAt)],
);
