import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { RuleFields } from "../../contracts/rules.ts";
import { triggerTable } from "../triggers/index.ts";

export const ruleTable = sqliteTable("rules", {
  id: text()
    .primaryKey()
    .references(() => triggerTable.id, { onDelete: "cascade" }),
  on: text().$type<RuleFields["on"]>().notNull(),
  where: text({ mode: "json" }).$type<RuleFields["where"]>().notNull(),
  quiet_seconds: integer().notNull(),
  question: text(),
  action: text().$type<RuleFields["action"]>().notNull(),
  chat_id: text(),
});
export type RuleRow = typeof ruleTable.$inferSelect;

/** A rule and an event that it met. It waits here until its run is recorded, under the same key. */
export const firingTable = sqliteTable(
  "rule_firings",
  {
    rule_id: text()
      .notNull()
      .references(() => ruleTable.id, { onDelete: "cascade" }),
    key: text().notNull(),
    at: integer().notNull(),
    /** Null once it is over. */
    waits_for: text().$type<"model" | "action">(),
    manual: integer({ mode: "boolean" }).notNull().default(false),
    cause: text().notNull(),
    /** What a model and the owner are shown of the event, until it is over. */
    told: text({ mode: "json" }).$type<{ event: string; note: string }>(),
    /** The chat in which it happened, and that chat's last event then. */
    session_id: text(),
    cursor: integer(),
    /** How many firings led to this one. */
    hops: integer().notNull(),
    /** The chat that it wrote to or stopped, and the message that it sent. */
    target_id: text(),
    message_id: text(),
  },
  (table) => [
    primaryKey({ columns: [table.rule_id, table.key] }),
    index("rule_firings_waiting").on(table.waits_for),
    index("rule_firings_session").on(table.session_id),
    index("rule_firings_target").on(table.target_id),
  ],
);
export type Firing = typeof firingTable.$inferSelect;
