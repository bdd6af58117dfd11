import { z } from "zod";

const value = z.union([z.string(), z.number(), z.null()]);
const statement = z.object({ sql: z.string(), params: z.array(value) });
export type Statement = z.infer<typeof statement>;

export interface SqlClient {
  execute(statement: { sql: string; args: Statement["params"] }): Promise<{ rows: ArrayLike<unknown>[] }>;
  batch(
    statements: { sql: string; args: Statement["params"] }[],
    mode: "write",
  ): Promise<{ rows: ArrayLike<unknown>[] }[]>;
}

/** What `run` means, on a client of libSQL's. A batch takes the write lock first, as a server has other writers. */
export async function runOn(client: SqlClient, statements: Statement[]): Promise<unknown[][][]> {
  const all = statements.map(({ sql, params }) => ({ sql, args: params }));
  // One statement is a transaction already.
  const results = all[0] && !all[1] ? [await client.execute(all[0])] : await client.batch(all, "write");
  return results.map(({ rows }) => rows.map((row) => Array.from(row)));
}

export const databaseMethods = {
  /** Runs the statements in one transaction, and answers with the rows of each. */
  run: { input: z.object({ statements: z.array(statement) }), output: z.array(z.array(z.array(z.unknown()))) },
  /** Drops the old pages that the write-ahead log still holds, and with them what has been deleted. */
  emptyJournal: { input: z.object({}), output: z.null() },
};
