/** A rule's runs, each with what fired it. */
import { and, eq, inArray, isNull, notExists, sql } from "drizzle-orm";
import type { RunsQuery, TriggerRun } from "../../contracts/triggers.ts";
import type { Platform } from "../../platform/index.ts";
import { listRuns, runTable as runs } from "../triggers/index.ts";
import { firingTable as firings } from "./tables.ts";

export const ofRun = and(eq(runs.trigger_id, firings.rule_id), eq(runs.key, firings.key));

export async function historyOf(platform: Platform, id: string, page: RunsQuery): Promise<TriggerRun[]> {
  const listed = await listRuns(platform, id, page);
  const ids = sql`(SELECT value FROM json_each(${JSON.stringify(listed.map((run) => run.id))}))`;
  const rows = await platform.database
    .select({
      id: runs.id,
      cause: firings.cause,
      chat: sql<string | null>`coalesce(${firings.target_id}, ${firings.session_id})`,
    })
    .from(runs)
    .innerJoin(firings, ofRun)
    .where(inArray(runs.id, ids));
  const found = new Map(rows.map((row) => [row.id, row]));
  return listed.map((run) => {
    const { cause, chat = null } = found.get(run.id) ?? {};
    return { ...run, cause: cause || undefined, session_id: run.session_id ?? chat };
  });
}

/** Those whose run has left the history. */
export async function pruneFirings({ database }: Platform): Promise<void> {
  const run = database.select({ id: runs.id }).from(runs).where(ofRun);
  await database.delete(firings).where(and(isNull(firings.waits_for), notExists(run)));
}

export async function forgetChat({ database }: Platform, id: string): Promise<void> {
  const cause = "It happened in a chat that has been deleted.";
  const told = sql`CASE WHEN ${firings.told} IS NOT NULL THEN ${JSON.stringify({ event: cause, note: cause })} END`;
  await database.batch([
    database.update(firings).set({ session_id: null, cause, told }).where(eq(firings.session_id, id)),
    database.update(firings).set({ target_id: null }).where(eq(firings.target_id, id)),
  ]);
}
