import { sql } from "drizzle-orm";
import type { Platform } from "../../platform/index.ts";

const longestWaitMs = 15_000;

/** Resolves once the host and the database both answer again, or the step is abandoned. No attempt is used up meanwhile. */
export async function outlast({ host, database }: Platform, signal: AbortSignal): Promise<void> {
  for (let waitMs = 1000; !signal.aborted; waitMs = Math.min(1.5 * waitMs, longestWaitMs)) {
    const isBack = await scheduler
      .wait(waitMs, { signal })
      .then(() => database.run(sql`SELECT 1`))
      .then(() => host.system.ready({}, signal))
      .catch(() => false);
    if (isBack) return;
  }
}
