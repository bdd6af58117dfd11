import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Scope } from "../../contracts/trust.ts";

/** Sign-in links and browser cookies, by digest, so that a copy of the database signs no one in. */
export const passTable = sqliteTable("passes", {
  digest: text().primaryKey(),
  kind: text({ enum: ["link", "cookie"] }).notNull(),
  expires_at: integer().notNull(),
});

/** By digest too. A revoked key is deleted. */
export const keyTable = sqliteTable("access_keys", {
  id: text().primaryKey(),
  digest: text().notNull().unique(),
  name: text().notNull(),
  hint: text().notNull(),
  scopes: text({ mode: "json" }).$type<Scope[]>().notNull(),
  requests_per_minute: integer(),
  created_at: text().notNull(),
  expires_at: text(),
  last_used_at: text(),
});

/** By digest too: of its code, and once it has signed in, of its cookie. */
export const deviceTable = sqliteTable("devices", {
  id: text().primaryKey(),
  digest: text().notNull().unique(),
  name: text().notNull(),
  origin: text().notNull(),
  expires_at: integer().notNull(),
  signed_in_at: text(),
  last_used_at: text(),
});

/** One row, once the owner has changed anything. */
export const policyTable = sqliteTable("access_policy", {
  id: integer().primaryKey(),
  allowed_origins: text({ mode: "json" }).$type<string[]>().notNull(),
  allowed_hosts: text({ mode: "json" }).$type<string[]>().notNull(),
  requests_per_minute: integer(),
});
