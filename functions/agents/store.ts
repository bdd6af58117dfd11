import { eq } from "drizzle-orm";
import { type AgentChange, defaultAgentId, type StoredAgent } from "../../contracts/agents.ts";
import { RoostError } from "../../contracts/errors.ts";
import { defaultSandboxOptions } from "../../contracts/sandbox-options.ts";
import { newId } from "../../core/ids.ts";
import type { Statement } from "../../platform/database.ts";
import type { Platform } from "../../platform/index.ts";
import { withRealFolder } from "../tools/index.ts";
import { agentTable } from "./tables.ts";

type Row = typeof agentTable.$inferSelect;

function toAgent(row: Row): StoredAgent {
  const own = row.id === defaultAgentId;
  const usual = {
    tools: true,
    files: true,
    edits: true,
    shell: true,
    git: true,
    history: true,
    memory: true,
    scheduling: true,
    database: true,
    questions: true,
    documents: true,
    knowledge: true,
    web: true,
    extensions: true,
  };
  return {
    ...row,
    sandbox_options: { ...defaultSandboxOptions, ...row.sandbox_options },
    features: { ...usual, computer: false, delegation: own, settings: own, ...row.features },
  };
}

/** The default agent gets its row when it is first needed. */
async function findRow({ database }: Platform, id: string): Promise<Row | undefined> {
  const find = (): Promise<Row | undefined> => database.select().from(agentTable).where(eq(agentTable.id, id)).get();
  const row = await find();
  if (row || id !== defaultAgentId) return row;
  const system_prompt = "You are Roost, a helpful assistant that runs on your user's own computer. Be clear and brief.";
  const made = { id, name: "Roost", system_prompt, created_at: new Date().toISOString() };
  await database.insert(agentTable).values(made).onConflictDoNothing();
  return find();
}

async function requireRow(platform: Platform, id: string): Promise<Row> {
  const row = await findRow(platform, id);
  if (!row) throw new RoostError("not_found", `There is no agent "${id}". GET /agents lists them.`);
  return row;
}

export async function listAgents(platform: Platform): Promise<StoredAgent[]> {
  await findRow(platform, defaultAgentId);
  const rows = await platform.database.select().from(agentTable).orderBy(agentTable.created_at);
  return rows.map(toAgent).sort((a, b) => Number(b.id === defaultAgentId) - Number(a.id === defaultAgentId));
}

export async function findAgent(platform: Platform, id: string): Promise<StoredAgent | undefined> {
  const row = await findRow(platform, id);
  return row && toAgent(row);
}

export async function requireAgent(platform: Platform, id: string): Promise<StoredAgent> {
  return toAgent(await requireRow(platform, id));
}

export async function createAgent(platform: Platform, fields: AgentChange & { name: string }): Promise<StoredAgent> {
  const made = { id: newId("agent_"), created_at: new Date().toISOString(), system_prompt: "" };
  const row = { ...made, ...(await withRealFolder(platform, fields)) };
  return toAgent(await platform.database.insert(agentTable).values(row).returning().get());
}

export async function changeAgent(platform: Platform, id: string, fields: AgentChange): Promise<StoredAgent> {
  const { features, sandbox_options } = await requireRow(platform, id);
  const changes = {
    id,
    ...(await withRealFolder(platform, fields)),
    features: { ...features, ...fields.features },
    sandbox_options: { ...sandbox_options, ...fields.sandbox_options },
  };
  await platform.database.update(agentTable).set(changes).where(eq(agentTable.id, id));
  return requireAgent(platform, id);
}

/** For a batch that gives a tool or an extension another name. */
export async function renamingDenials(platform: Platform, rename: (entry: string) => string): Promise<Statement[]> {
  return (await listAgents(platform))
    .filter(({ denied }) => denied.some((entry) => rename(entry) !== entry))
    .map(({ id, denied }) =>
      platform.database
        .update(agentTable)
        .set({ denied: denied.map(rename) })
        .where(eq(agentTable.id, id)),
    );
}

/** The route that calls this is with the sessions, which have turns to stop. */
export async function removeAgent(platform: Platform, id: string): Promise<void> {
  await requireRow(platform, id);
  if (id === defaultAgentId) throw new RoostError("conflict", "The default agent cannot be deleted. Edit it instead.");
  await platform.agent(id).erase();
  await platform.database.delete(agentTable).where(eq(agentTable.id, id));
}
