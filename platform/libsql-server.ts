import { outage } from "../contracts/errors.ts";
import { runOn, type SqlClient, type Statement } from "../contracts/host/database.ts";

/** The server reports a statement's own failure with 200 or 400. */
async function send(request: Request): Promise<Response> {
  const response = await fetch(request, { redirect: "manual" }).catch(() => undefined);
  if (response?.ok || response?.status === 400) return response;
  const fault = response ? `answered ${response.status}` : "cannot be reached";
  throw outage(`This deployment's database ${fault}. Check the server, DATABASE_URL and DATABASE_TOKEN.`);
}

/** Runs statements on a libSQL server, in one HTTP request for each transaction. */
export function libsqlServer(
  address: () => { url: string; authToken: string },
): (statements: Statement[]) => Promise<unknown[][][]> {
  let client: SqlClient | undefined;
  return async (statements) => {
    const { createClient } = await import("@libsql/client/http");
    client ??= createClient({ ...address(), fetch: send });
    return runOn(client, statements);
  };
}
