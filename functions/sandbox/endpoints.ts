/** What the owner does with a sandbox. */
import { withoutUrlSecrets } from "../../contracts/activity.ts";
import { sandboxRoutes as routes } from "../../contracts/sandbox.ts";
import { recipeRoutes } from "../../contracts/sandbox-recipes.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { eventStream, type ServerEvent } from "../../platform/http/streams.ts";
import type { Platform } from "../../platform/index.ts";
import { listAgents, requireAgent } from "../agents/index.ts";
import { checkRecipe, describeRecipe, recipeRows, removeRecipes, requireRecipe, storeRecipe } from "./recipe-store.ts";

async function named({ platform, params }: { platform: Platform; params: { id: string } }): Promise<{ agent: string }> {
  return { agent: (await requireAgent(platform, params.id)).id };
}

const byOwner = { kind: "tool", locality: "local", caller: "owner" } as const;

export const ownerEndpoints = [
  handle(routes.backends, async ({ platform }) => ({ data: await platform.host.sandbox.backends({}) })),
  handle(routes.list, async ({ platform }) => {
    const agents = (await listAgents(platform)).filter(({ sandbox }) => sandbox);
    return { data: await Promise.all(agents.map(({ id }) => platform.host.sandbox.status({ agent: id }))) };
  }),
  handle(routes.show, async (call) => call.platform.host.sandbox.status(await named(call))),
  handle(routes.change, async (call) => {
    const [{ sandbox }, whose] = [call.platform.host, await named(call)];
    await sandbox.writeSoul({ ...whose, ...call.body });
    return sandbox.status(whose);
  }),
  handle(routes.log, async (call) => ({ data: await call.platform.host.sandbox.log(await named(call)) })),
  handle(routes.stop, async (call) => {
    const [{ sandbox }, whose] = [call.platform.host, await named(call)];
    await sandbox.stop(whose);
    return sandbox.status(whose);
  }),
  handle(routes.reset, async (call) => {
    const [{ host, record }, whose] = [call.platform, await named(call)];
    await host.sandbox.reset(whose);
    await record({ ...byOwner, name: "sandbox_reset", outcome: "succeeded", agent_id: whose.agent });
    return host.sandbox.status(whose);
  }),
  handle(routes.exec, async (call) => {
    const [{ platform, body, signal }, whose] = [call, await named(call)];
    const detail = withoutUrlSecrets(body.argv.join(" ")).slice(0, 2000);
    await platform.record({ ...byOwner, name: "sandbox_exec", outcome: "allowed", agent_id: whose.agent, detail });
    async function* events(): AsyncGenerator<ServerEvent> {
      for await (const data of platform.host.sandbox.exec({ ...whose, ...body }, signal)) yield { data };
    }
    return eventStream(events());
  }),

  handle(recipeRoutes.list, async (call) => {
    const rows = await recipeRows(call.platform, (await named(call)).agent);
    return { data: await Promise.all(rows.map((row) => describeRecipe(call.platform, row))) };
  }),
  handle(recipeRoutes.add, async (call) => {
    const [{ platform, body }, { agent }] = [call, await named(call)];
    await checkRecipe(platform, agent, body);
    return describeRecipe(platform, await storeRecipe(platform, agent, body, "owner"));
  }),
  handle(recipeRoutes.show, async ({ platform, params }) =>
    describeRecipe(platform, await requireRecipe(platform, params.id, params.name)),
  ),
  handle(recipeRoutes.remove, async ({ platform, params }) => {
    const { agent_id, name } = await requireRecipe(platform, params.id, params.name);
    await removeRecipes(platform, agent_id, name);
    return ok;
  }),
];
