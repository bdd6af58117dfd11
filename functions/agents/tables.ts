import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const agentTable = sqliteTable("agents", {
  id: text().primaryKey(),
  name: text().notNull(),
  system_prompt: text().notNull(),
  model: text(),
  working_folder: text(),
  created_at: text().notNull(),
});
