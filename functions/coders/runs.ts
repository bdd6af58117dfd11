/** An isolated run is a chat with a coding agent, in a folder that lasts only as long as its one turn. */
import { desc, eq, type SQL } from "drizzle-orm";
import { defaultAgentId } from "../../contracts/agents.ts";
import { type CoderRun, type NewCoderRun, runLimits } from "../../contracts/coders.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { SessionOptions } from "../../contracts/sessions.ts";
import { firstLine } from "../../core/session-state.ts";
import type { Platform } from "../../platform/index.ts";
import { requireAgent } from "../agents/index.ts";
import { createSession, findSessionRow } from "../sessions/index.ts";
import { requireInstalled } from "./store.ts";
import { type CopyTarget, type RunRow, coderRunTable as table } from "./tables.ts";

export const tendJob = "coder-runs";
export const tendSoon = (platform: Platform): Promise<void> => platform.jobs().schedule(tendJob, Date.now());

export const findRun = ({ database }: Platform, condition: SQL): Promise<RunRow | undefined> =>
  database.select().from(table).where(condition).get();

export async function requireRun(platform: Platform, id: string): Promise<RunRow> {
  const row = await findRun(platform, eq(table.id, id));
  if (!row)
    throw new RoostError("not_found", `There is no run "${id}". It may have expired. GET /coder-runs lists them.`);
  return row;
}

export async function shown(platform: Platform, row: RunRow): Promise<CoderRun> {
  const { id, coder, instructions, session_id, reason, result, manifest, created_at, finished_at, expires_at } = row;
  const waits = row.status === "running" && (await findSessionRow(platform, session_id))?.state === "waiting";
  const status = waits ? "waiting" : row.status;
  return { id, coder, instructions, session_id, status, reason, result, manifest, created_at, finished_at, expires_at };
}

export async function listRuns(platform: Platform): Promise<CoderRun[]> {
  const rows = await platform.database.select().from(table).orderBy(desc(table.created_at)).limit(200);
  return Promise.all(rows.map((row) => shown(platform, row)));
}

/** Stores a run and makes its folder, unless it has ended. Resolves with the options of its chat. Harmless to repeat. */
export async function openRun(
  platform: Platform,
  session_id: string,
  { agent_id: _agent, model, approval, ...wanted }: NewCoderRun,
  copy_to?: CopyTarget,
): Promise<{ id: string; options?: Partial<SessionOptions> }> {
  const { database, host } = platform;
  const stored = await findRun(platform, eq(table.session_id, session_id));
  // Not from its chat's id, which a caller can choose: the folder's name must not be known beforehand.
  const id = stored?.id ?? `run_${crypto.randomUUID().replaceAll("-", "")}`;
  if (stored && stored.instructions !== wanted.instructions)
    throw new RoostError("conflict", "This Idempotency-Key was used for another run. Use a new key.");
  if (stored?.finished_at) return { id };
  if (!stored) {
    await requireInstalled(platform, wanted.coder);
    if ((await database.$count(table, eq(table.status, "running"))) >= runLimits.atOnce)
      throw new RoostError(
        "rate_limited",
        `${runLimits.atOnce} isolated runs are under way. Wait for one, or cancel one.`,
      );
    const created_at = new Date().toISOString();
    await database.insert(table).values({ ...wanted, id, session_id, copy_to, status: "running", created_at });
  }
  await tendSoon(platform);
  const working_folder = await host.coders.openWorkspace({ run: id });
  const chosen = { ...(model && { model }), ...(approval && { approval }) };
  return {
    id,
    options: { ...chosen, backend: wanted.coder, working_folder, memory: false, title: firstLine(wanted.instructions) },
  };
}

export async function startRun(platform: Platform, sessionId: string, wanted: NewCoderRun): Promise<CoderRun> {
  const { id: agentId } = await requireAgent(platform, wanted.agent_id ?? defaultAgentId);
  const { id, options } = await openRun(platform, sessionId, wanted);
  if (options) {
    await createSession(platform, { id: sessionId, agentId, options, origin: { source: "dispatch" } });
    await platform.session(sessionId).submit("task", wanted.instructions, "dispatch");
  }
  return shown(platform, await requireRun(platform, id));
}

export async function cancelRun(platform: Platform, { id, stopping, finished_at }: RunRow): Promise<void> {
  if (stopping || finished_at) return;
  await platform.database.update(table).set({ stopping: "cancelled" }).where(eq(table.id, id));
  await tendSoon(platform);
}

export async function forgetRun(platform: Platform, sessionId: string): Promise<void> {
  const row = await findRun(platform, eq(table.session_id, sessionId));
  if (!row) return;
  await platform.host.coders.removeWorkspace({ run: row.id });
  await platform.database.delete(table).where(eq(table.id, row.id));
}
