import { eq } from "drizzle-orm";
import { type Agent, defaultAgentId } from "../../contracts/agents.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Platform } from "../../platform/index.ts";
import { agentTable } from "./tables.ts";

export const blankAgent = { system_prompt: "", model: null, working_folder: null };

/** The default agent gets its row when it is first needed. */
async function ensureDefaultAgent({ database }: Platform): Promise<void> {
  const system_prompt = "You are Roost, a helpful assistant that runs on your user's own computer. Be clear and brief.";
  const agent = {
    ...blankAgent,
    id: defaultAgentId,
    name: "Roost",
    system_prompt,
    created_at: new Date().toISOString(),
  };
  await database.insert(agentTable).values(agent).onConflictDoNothing();
}

export async function listAgents(platform: Platform): Promise<Agent[]> {
  await ensureDefaultAgent(platform);
  const agents = await platform.database.select().from(agentTable).orderBy(agentTable.created_at);
  return agents.sort((a, b) => Number(b.id === defaultAgentId) - Number(a.id === defaultAgentId));
}

export function findAgent({ database }: Platform, id: string): Promise<Agent | undefined> {
  return database.select().from(agentTable).where(eq(agentTable.id, id)).get();
}

export async function requireAgent(platform: Platform, id: string): Promise<Agent> {
  if (id === defaultAgentId) await ensureDefaultAgent(platform);
  const agent = await findAgent(platform, id);
  if (!agent) throw new RoostError("not_found", `There is no agent "${id}". GET /agents lists them.`);
  return agent;
}
