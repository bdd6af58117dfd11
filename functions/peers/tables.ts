import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Grant, Offer, Peer } from "../../contracts/peers.ts";

/** This machine, in one row. */
export const pairingTable = sqliteTable("pairing", {
  id: integer().primaryKey(),
  name: text().notNull(),
  listen: text({ mode: "json" }).$type<string[]>().notNull(),
  discovery: integer({ mode: "boolean" }).notNull().default(false),
});

export const codeTable = sqliteTable("pairing_codes", {
  digest: text().primaryKey(),
  expires_at: integer().notNull(),
  /** The key of the one machine that has used it. */
  used_by: text(),
});

export const peerTable = sqliteTable("peers", {
  id: text().primaryKey(),
  name: text().notNull().unique(),
  key: text().notNull().unique(),
  state: text().$type<Peer["state"]>().notNull(),
  addresses: text({ mode: "json" }).$type<string[]>().notNull(),
  grant: text({ mode: "json" }).$type<Grant>().notNull(),
  offer: text({ mode: "json" }).$type<Offer>().notNull(),
  seen_at: text(),
  error: text(),
  created_at: text().notNull(),
});

/** The chats in which peers talk to this machine's agents. */
export const visitTable = sqliteTable(
  "peer_chats",
  { session_id: text().primaryKey(), peer_id: text().notNull(), agent_id: text().notNull() },
  (table) => [index("peer_chats_peer").on(table.peer_id)],
);
