import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Provider } from "../../contracts/providers.ts";

export const providerTable = sqliteTable("providers", {
  id: text().primaryKey(),
  protocol: text().$type<Provider["protocol"]>().notNull(),
  base_url: text().notNull(),
  open: integer({ mode: "boolean" }).notNull(),
  has_key: integer({ mode: "boolean" }).notNull(),
  created_at: text().notNull(),
});
