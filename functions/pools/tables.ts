import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ListedModel } from "../../contracts/models.ts";

export const poolTable = sqliteTable("pools", {
  name: text().primaryKey(),
  members: text({ mode: "json" }).$type<string[]>().notNull(),
  kind: text().$type<ListedModel["kind"]>(),
  first_token_seconds: integer().notNull(),
  created_at: text().notNull(),
});
export type PoolRow = typeof poolTable.$inferSelect;

/** By model, whichever pools have it. Times are in milliseconds. */
export const healthTable = sqliteTable("pool_health", {
  model: text().primaryKey(),
  error: text(),
  checked_at: integer().notNull(),
});

/** Where each conversation's cache is. It is derived: losing a row costs one cold prompt. */
export const placeTable = sqliteTable(
  "pool_places",
  {
    pool: text()
      .notNull()
      .references(() => poolTable.name, { onDelete: "cascade" }),
    conversation: text().notNull(),
    member: text().notNull(),
    used_at: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.pool, table.conversation] }),
    index("pool_places_used").on(table.pool, table.used_at),
  ],
);
