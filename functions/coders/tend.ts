/** Takes each isolated run to its next state: stopped, collected, reported, expired. All of it is harmless to repeat. */
import { eq } from "drizzle-orm";
import { toRoostError } from "../../contracts/errors.ts";
import { clip } from "../../core/compaction.ts";
import { lastSaid } from "../../core/transcript.ts";
import type { Feature } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { eraseSession, findSession, findSessionRow } from "../sessions/index.ts";
import { reportRun } from "./run-tool.ts";
import { forgetRun, requireRun, tendJob } from "./runs.ts";
import { type RunRow, coderRunTable as table } from "./tables.ts";

const longestResult = 20_000;
const retryMs = 5000;

const change = ({ database }: Platform, { id }: RunRow, fields: Partial<RunRow>): Promise<unknown> =>
  database.update(table).set(fields).where(eq(table.id, id));

const deadlineOf = ({ created_at, timeout_seconds }: RunRow): number => Date.parse(created_at) + timeout_seconds * 1000;

/** The run as it has ended, or undefined while it goes on. */
async function ended(platform: Platform, row: RunRow): Promise<RunRow | undefined> {
  const session = await findSession(platform, row.session_id);
  const chat = await session?.chat();
  const isOver = chat?.asked && !chat.turn && !chat.queue[0];
  if (!isOver) {
    if (!row.stopping && deadlineOf(row) > Date.now()) return undefined;
    row.stopping ??= "timeout";
    await change(platform, row, { stopping: row.stopping });
    await session?.cancel(true);
  }
  const { id: run, session_id, max_files, max_megabytes, stopping } = row;
  const manifest = await platform.host.coders.collect({ run, chat: session_id, max_files, max_megabytes });
  const reason =
    stopping === "timeout"
      ? `It had not finished after ${row.timeout_seconds} seconds.`
      : (!stopping && chat?.error?.message) || null;
  const messages = (await session?.view(50))?.messages ?? [];
  const last = messages.at(-1);
  // The owner may also have stopped it in its chat.
  const answered = !stopping && last?.role === "assistant" && last.finish_reason !== "cancelled";
  const now = Date.now();
  const fields: Partial<RunRow> = {
    status: reason ? "failed" : answered ? "succeeded" : "cancelled",
    reason,
    result: clip(lastSaid(messages), longestResult) || null,
    manifest,
    finished_at: new Date(now).toISOString(),
    expires_at: new Date(now + row.keep_hours * 3_600_000).toISOString(),
  };
  await change(platform, row, fields);
  return { ...row, ...fields };
}

export async function eraseRun(
  call: { platform: Platform; sessionErased(id: string): Promise<void> },
  { session_id }: RunRow,
): Promise<void> {
  if (await findSessionRow(call.platform, session_id)) await eraseSession(call, session_id);
  else await forgetRun(call.platform, session_id);
}

/** Resolves with when to look at it again. */
async function tend(platform: Platform, features: Feature[], id: string): Promise<number> {
  const stored = await requireRun(platform, id);
  const row = stored.finished_at ? stored : await ended(platform, stored);
  if (!row) return deadlineOf(stored);
  if (!row.settled) {
    await platform.host.coders.removeWorkspace({ run: id });
    await reportRun(platform, row);
    await change(platform, row, { settled: true });
  }
  const expiry = Date.parse(row.expires_at ?? "");
  if (expiry > Date.now()) return expiry;
  async function sessionErased(chat: string): Promise<void> {
    for (const feature of features) await feature.sessionErased?.(platform, chat);
  }
  await eraseRun({ platform, sessionErased }, row);
  return Number.POSITIVE_INFINITY;
}

export async function tendRuns(platform: Platform, features: Feature[]): Promise<void> {
  const { id, settled, expires_at } = table;
  let next = Number.POSITIVE_INFINITY;
  for (const row of await platform.database.select({ id, settled, expires_at }).from(table)) {
    const rests = row.settled && Date.parse(row.expires_at ?? "");
    const again =
      rests && rests > Date.now()
        ? rests
        : await tend(platform, features, row.id).catch((thrown: unknown) => {
            console.warn(`run ${row.id} could not go on just now: ${toRoostError(thrown).message}`);
            return Date.now() + retryMs;
          });
    next = Math.min(next, again);
  }
  if (Number.isFinite(next)) await platform.jobs().schedule(tendJob, next);
}
