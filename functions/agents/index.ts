import { eq } from "drizzle-orm";
import { defaultAgentId, agentRoutes as routes } from "../../contracts/agents.ts";
import { RoostError } from "../../contracts/errors.ts";
import { newId } from "../../core/ids.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { withRealFolder } from "../tools/index.ts";
import { blankAgent, findAgent, listAgents, requireAgent } from "./store.ts";
import { agentTable } from "./tables.ts";

export { findAgent, requireAgent };

export const agents = defineFeature({
  routes: [
    handle(routes.create, async ({ platform, body: { sandbox: _none, ...fields } }) => {
      const made = { id: newId("agent_"), created_at: new Date().toISOString() };
      const agent = { ...made, ...blankAgent, ...(await withRealFolder(platform, fields)) };
      await platform.database.insert(agentTable).values(agent);
      return agent;
    }),
    handle(routes.list, async ({ platform }) => ({ data: await listAgents(platform) })),
    handle(routes.show, ({ platform, params }) => requireAgent(platform, params.id)),
    handle(routes.change, async ({ platform, params, body: { sandbox: _none, ...fields } }) => {
      const { id } = await requireAgent(platform, params.id);
      const changes = await withRealFolder(platform, fields);
      await platform.database
        .update(agentTable)
        .set({ id, ...changes })
        .where(eq(agentTable.id, id));
      return requireAgent(platform, id);
    }),
    handle(routes.remove, async ({ platform, params }) => {
      const { id } = await requireAgent(platform, params.id);
      if (id === defaultAgentId)
        throw new RoostError("conflict", "The default agent cannot be deleted. Edit it instead.");
      await platform.agent(id).erase();
      await platform.database.delete(agentTable).where(eq(agentTable.id, id));
      return ok;
    }),
  ],

  async setUpTurn(platform, { agentId, model, workingFolder }) {
    const agent = await requireAgent(platform, agentId);
    return {
      system: agent.system_prompt,
      model: model ?? agent.model,
      workingFolder: workingFolder ?? agent.working_folder,
    };
  },
});
