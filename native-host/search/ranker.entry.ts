import { pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";
import { createClient } from "@libsql/client/sqlite3";
import type { RankRequest } from "../../contracts/host/search.ts";
import type { ServerAddress } from "../database/index.ts";
import { databaseKey } from "../vault/key.ts";
import type { RankerAnswer } from "./index.ts";
import { Passages } from "./passages.ts";
import { rank } from "./rank.ts";

const database = workerData as string | ServerAddress;
// It only reads, so it never holds up the host's own connection.
const passages = new Passages(
  typeof database === "string"
    ? createClient({ url: pathToFileURL(database).href, concurrency: 1, encryptionKey: databaseKey() })
    : (await import("@libsql/client/http")).createClient(database),
);

parentPort?.on("message", async (request: RankRequest) => {
  const answer: RankerAnswer = await rank(passages, request).then(
    (ranking) => ({ ranking }),
    (error: Error) => ({ error: error.message }),
  );
  parentPort?.postMessage(answer);
});
