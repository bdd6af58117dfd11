import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Only what the owner has changed; the rest follows the release's defaults. */
export const settingTable = sqliteTable("settings", { name: text().primaryKey(), json: text().notNull() });
