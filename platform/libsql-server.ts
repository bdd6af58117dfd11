import { runOn, type SqlClient, type Statement } from "../contracts/host/database.ts";

/** Runs statements on a libSQL server, in one HTTP request for each transaction. */
export function libsqlServer(
  address: () => { url: string; authToken: string },
): (statements: Statement[]) => Promise<unknown[][][]> {
  let client: SqlClient | undefined;
  return async (statements) => {
    const { createClient } = await import("@libsql/client/http");
    client ??= createClient(address());
    return runOn(client, statements);
  };
}
