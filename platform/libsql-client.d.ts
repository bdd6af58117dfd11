/** tsconfig.worker.json puts this in the place of the client's own types, which would bring Node's into the worker. */
import type { SqlClient } from "../contracts/host/database.ts";

export function createClient(config: {
  url: string;
  authToken: string;
  fetch(request: Request): Promise<Response>;
}): SqlClient;
