import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { InputItem } from "../../contracts/chat/response-items.ts";
import type { ResponseEvent, ResponseResource } from "../../contracts/chat/responses.ts";

export const responseTable = sqliteTable(
  "responses",
  {
    id: text().primaryKey(),
    /** "owner", "guest", or the id of an access key. */
    caller: text().notNull(),
    previous_id: text(),
    /** Only this response's own input, so that a chain takes room in proportion to its length. */
    input: text({ mode: "json" }).$type<InputItem[]>().notNull(),
    resource: text({ mode: "json" }).$type<ResponseResource>().notNull(),
    ended: integer({ mode: "boolean" }).notNull(),
    streamed: integer({ mode: "boolean" }).notNull(),
    expires_at: integer().notNull(),
  },
  (table) => [index("responses_expires_at").on(table.expires_at)],
);

/** The stream of a background response, in batches. */
export const responseEventTable = sqliteTable(
  "response_events",
  {
    response_id: text().notNull(),
    last_number: integer().notNull(),
    events: text({ mode: "json" }).$type<ResponseEvent[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.response_id, table.last_number] })],
);
