import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { content } from "../storage/codec.ts";

export const jobs = sqliteTable("jobs", {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull().unique(),
  job: text().notNull(),
  attempts: integer().notNull().default(0),
  notBefore: integer("not_before").notNull().default(0),
});

/** A payload can hold a whole prompt with its images, which is more than one value may be. */
export const payloadParts = sqliteTable("payload_parts", {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull(),
  text: content().$type<string>().notNull(),
});
