import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Sign-in links and browser cookies, by digest, so that a copy of the database signs no one in. */
export const passTable = sqliteTable("passes", {
  digest: text().primaryKey(),
  kind: text({ enum: ["link", "cookie"] }).notNull(),
  expires_at: integer().notNull(),
});
