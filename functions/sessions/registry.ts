import { and, desc, eq, gt, lt } from "drizzle-orm";
import { defaultAgentId } from "../../contracts/agents.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { SessionOptions, SessionSummary, SessionView } from "../../contracts/sessions.ts";
import type { Platform } from "../../platform/index.ts";
import type { SessionObject } from "../../platform/objects.ts";
import { findAgent, requireAgent } from "../agents/index.ts";
import { withRealFolder } from "../tools/index.ts";
import { sessionTable } from "./tables.ts";

const defaultOptions: SessionOptions = {
  model: null,
  working_folder: null,
  title: null,
  approval: "auto",
  mode: "build",
};

/** Harmless to repeat with the same id. */
export async function createSession(
  platform: Platform,
  id: string,
  agentId: string,
  chosen: Partial<SessionOptions>,
): Promise<SessionView> {
  await requireAgent(platform, agentId);
  const options = { ...defaultOptions, ...(await withRealFolder(platform, chosen)) };
  const now = new Date().toISOString();
  const row = { id, agent_id: agentId, state: "idle", created_at: now, updated_at: now, cursor: 0 } as const;
  await platform.database.insert(sessionTable).values(row).onConflictDoNothing();
  return recordView(platform, await platform.session(id).create(id, agentId, options));
}

type SessionRow = typeof sessionTable.$inferSelect;

function findRow({ database }: Platform, id: string): Promise<SessionRow | undefined> {
  return database.select().from(sessionTable).where(eq(sessionTable.id, id)).get();
}

async function requireRow(platform: Platform, id: string): Promise<SessionRow> {
  const row = await findRow(platform, id);
  if (!row) throw new RoostError("not_found", `There is no chat "${id}". GET /sessions lists them.`);
  return row;
}

/** Asks the registry first, since merely calling an object creates its file. */
export async function findSession(platform: Platform, id: string): Promise<SessionObject | undefined> {
  return (await findRow(platform, id)) && platform.session(id);
}

export async function requireSession(platform: Platform, id: string): Promise<SessionObject> {
  await requireRow(platform, id);
  return platform.session(id);
}

/** A deleted agent's chats can still be read, but nothing would answer a new message. */
export async function requireSessionWithAgent(platform: Platform, id: string): Promise<SessionObject> {
  const { agent_id } = await requireRow(platform, id);
  if (agent_id !== defaultAgentId && !(await findAgent(platform, agent_id))) {
    throw new RoostError("conflict", "This chat's agent has been deleted. Start a new chat.");
  }
  return platform.session(id);
}

/** Ignores repeats and stragglers. */
export async function recordSummary({ database }: Platform, summary: SessionSummary, cursor: number): Promise<void> {
  const { id, title, state, created_at, updated_at } = summary;
  const behind = and(eq(sessionTable.id, id), lt(sessionTable.cursor, cursor));
  await database.update(sessionTable).set({ title, state, created_at, updated_at, cursor }).where(behind);
}

/** Gets ahead of the session's outbox, so that a caller who lists next sees their own change. */
export async function recordView(platform: Platform, view: SessionView): Promise<SessionView> {
  await recordSummary(platform, view, view.cursor);
  return view;
}

export async function listSessions(
  { database }: Platform,
  { agent_id, limit, offset }: { agent_id?: string; limit: number; offset: number },
): Promise<SessionSummary[]> {
  const rows = await database
    .select()
    .from(sessionTable)
    .where(and(gt(sessionTable.cursor, 0), agent_id ? eq(sessionTable.agent_id, agent_id) : undefined))
    .orderBy(desc(sessionTable.updated_at))
    .limit(limit)
    .offset(offset);
  return rows.map(({ cursor: _cursor, ...summary }) => summary);
}

export async function eraseSession(platform: Platform, id: string): Promise<void> {
  const { agent_id } = await requireRow(platform, id);
  await platform.session(id).erase();
  // The draft of a chat's first message is cached under its agent's name.
  for (const key of [id, agent_id]) await platform.host.engine.clearCache({ key });
  await platform.database.delete(sessionTable).where(eq(sessionTable.id, id));
}
