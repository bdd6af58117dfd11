/** Ranking scans every vector in scope, so it has a thread of its own, which ends when it has been idle. */
import { Worker } from "node:worker_threads";
import { RoostError } from "../../contracts/errors.ts";
import type { Host } from "../../contracts/host/index.ts";
import type { Ranking, RankRequest } from "../../contracts/host/search.ts";
import type { ServerAddress } from "../database/index.ts";
import { packageFile } from "../installation.ts";

const idleMs = 5 * 60_000;

export type RankerAnswer = { ranking: Ranking } | { error: string };

export function createSearch(database: string | ServerAddress): Host["search"] & { close(): Promise<void> } {
  let ranker: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  let free: Promise<unknown> = Promise.resolve();

  async function close(): Promise<void> {
    clearTimeout(idle);
    const ending = ranker;
    ranker = undefined;
    await ending?.terminate();
  }

  function ask(request: RankRequest): Promise<RankerAnswer> {
    ranker ??= new Worker(packageFile("dist", "ranker.js"), {
      workerData: database,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    const { promise, resolve } = Promise.withResolvers<RankerAnswer>();
    ranker.removeAllListeners("error").on("error", (error: Error) => {
      ranker = undefined;
      resolve({ error: error.message });
    });
    ranker.once("message", resolve).postMessage(request);
    return promise;
  }

  return {
    rank(request, signal) {
      const turn = free.then(async () => {
        signal?.throwIfAborted();
        clearTimeout(idle);
        const answer = await ask(request);
        idle = setTimeout(close, idleMs).unref();
        if ("error" in answer) throw new RoostError("internal", `The search failed: ${answer.error}. Try again.`);
        return answer.ranking;
      });
      free = turn.catch(() => {});
      return turn;
    },
    close: () => free.then(close),
  };
}
