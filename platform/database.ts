import type { BatchItem } from "drizzle-orm/batch";
import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";

export type Database = SqliteRemoteDatabase;
export type Statement = BatchItem<"sqlite">;

/** All of the statements or none. */
export async function together(database: Database, [first, ...rest]: Statement[]): Promise<void> {
  if (first) await database.batch([first, ...rest]);
}

interface Query {
  sql: string;
  params: (string | number | null)[];
  method: string;
}

/** The shared tables, through drizzle. `batch` is its transaction. */
export function connectDatabase(transact: (statements: Query[]) => Promise<unknown[][][]>): Database {
  async function run(statements: Query[]): Promise<{ rows: unknown[] }[]> {
    const results = await transact(statements);
    // For `get`, drizzle wants the one row itself, or undefined.
    return results.map((rows, index) => ({
      rows: (statements[index]?.method === "get" ? rows[0] : rows) as unknown[],
    }));
  }
  return drizzle(async (sql, params, method) => (await run([{ sql, params, method }]))[0] ?? { rows: [] }, run);
}
