import { setTimeout as sleep } from "node:timers/promises";
import { RoostClient } from "../client/index.ts";
import { isPrivateLine } from "../contracts/deployment.ts";
import { RoostError } from "../contracts/errors.ts";
import type { ModelsCapability } from "../contracts/host/models.ts";
import { localModelRoutes as routes } from "../contracts/local-models.ts";
import type { Machine } from "./machine.ts";

export type Caller = Pick<RoostClient, "call">;

/** A Roost elsewhere, such as a deployment. */
export function serverAt(url: string, token?: string): { url: string; token: string } {
  if (!isPrivateLine(url) || !url.startsWith("http"))
    throw new RoostError("invalid_request", "Set ROOST_URL to an https address, since a token is sent there.");
  if (!token?.trim())
    throw new RoostError("invalid_request", "With ROOST_URL, set ROOST_TOKEN to the owner's token or an access key.");
  return { url: new URL(url).origin, token: token.trim() };
}

export function connect(machine: Machine): RoostClient {
  const server = machine.server();
  if (!server)
    throw new RoostError("unavailable", `Roost is not running on ${machine.home}. Start it with \`roost serve\`.`);
  return new RoostClient(server.url, server.token);
}

/** Uses the running server, or starts one that lasts until this command and any that joined it have ended. */
export async function withServer<Result>(
  machine: Machine,
  use: (client: RoostClient) => Promise<Result>,
): Promise<Result> {
  let own: Server | undefined;
  try {
    using _visit = await machine.visit();
    own = await serveUnlessServed(machine);
    return await use(connect(machine));
  } finally {
    if (own) {
      using _alone = await machine.outstayVisitors(() => console.error("Waiting for another roost command to end."));
      own.stop();
      await own.stopped;
    }
  }
}

type Server = Awaited<ReturnType<Machine["serve"]>>;

const startPatienceMs = 30_000;

/** Of two commands that start together, one gets the home's lock and the other waits for its server. */
async function serveUnlessServed(machine: Machine): Promise<Server | undefined> {
  for (const deadline = Date.now() + startPatienceMs; !machine.server(); await sleep(50)) {
    const late = Date.now() > deadline;
    if (machine.isLocked() && !late) continue;
    try {
      return await machine.serve({ port: 0, download: false, brief: true });
    } catch (error) {
      if (late || !machine.isLocked()) throw error;
    }
  }
  return undefined;
}

/** Goes through the server if one is running, so that the UI sees the same downloads. */
export async function withModels<Result>(
  machine: Machine,
  use: (models: ModelsCapability) => Promise<Result>,
): Promise<Result> {
  if (machine.server()) return use(modelsOver(connect(machine)));
  const models = await machine.openModels();
  try {
    return await use(models);
  } finally {
    await models.close();
  }
}

export function modelsOver(client: RoostClient): ModelsCapability {
  const list: ModelsCapability["list"] = async () => (await client.call(routes.list, {})).data;
  return {
    list,
    async find({ id }) {
      const name = id ?? (await list({}))[0]?.id;
      if (!name) throw new RoostError("model_not_found", "There is no model yet. Get one with `roost pull`.");
      return client.call(routes.show, { params: { id: name } });
    },
    remove: (params) => client.call(routes.remove, { params }).then(() => null),
    setup: (_input, signal) => client.call(routes.setup, { signal }),
    found: () => client.call(routes.found, {}),
    search: async (query) => (await client.call(routes.search, { query })).data,
    variants: (query) => client.call(routes.variants, { query }),
    pull: (body) => client.call(routes.pull, { body }),
    followDownload: (params, signal) => client.stream(routes.followDownload, { params, signal }),
    cancelDownload: (params) => client.call(routes.cancelDownload, { params }).then(() => null),
  };
}
