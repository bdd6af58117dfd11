import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A tab. Its shell and its screen are only in memory. */
export const terminalTable = sqliteTable("terminals", {
  id: text().primaryKey(),
  name: text().notNull(),
  session_id: text(),
  folder: text().notNull(),
  created_at: text().notNull(),
});
export type TerminalRow = typeof terminalTable.$inferSelect;
