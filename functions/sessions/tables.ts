import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { SessionState } from "../../contracts/sessions.ts";

/** Every Session object has a row here before its first write and until its last, so that none can be overlooked. */
export const sessionTable = sqliteTable(
  "sessions",
  {
    id: text().primaryKey(),
    agent_id: text().notNull(),
    title: text(),
    state: text().$type<SessionState>().notNull(),
    created_at: text().notNull(),
    updated_at: text().notNull(),
    /** The event that this row reflects: 0 until the object has one. */
    cursor: integer().notNull(),
  },
  (table) => [index("sessions_updated_at").on(table.updated_at)],
);
