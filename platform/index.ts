import { RoostError } from "../contracts/errors.ts";
import type { Host } from "../contracts/host/index.ts";
import { connectDatabase, type Database } from "./database.ts";
import type { Feature } from "./feature.ts";
import { connectHost } from "./host.ts";
import type { Models } from "./models.ts";
import type { AgentObject, SessionObject } from "./objects.ts";

/** The bindings of `wrangler.toml`. */
export interface Env {
  HOST: Fetcher;
  ASSETS: Fetcher;
  SESSIONS: DurableObjectNamespace;
  AGENTS: DurableObjectNamespace;
}

/** All of the worker's I/O, as it is handed to handlers, tools and jobs. */
export interface Platform {
  features: Feature[];
  host: Host;
  database: Database;
  assets: Fetcher;
  models: Models;
  session(id: string): SessionObject;
  agent(id: string): AgentObject;
}

export function createPlatform(env: Env, features: Feature[]): Platform {
  const host = connectHost(env.HOST);
  const sources = (): Required<Feature>["models"][] => features.flatMap((feature) => feature.models ?? []);
  const platform: Platform = {
    features,
    host,
    database: connectDatabase(host),
    assets: env.ASSETS,
    session: (id) => env.SESSIONS.getByName(id) as unknown as SessionObject,
    agent: (id) => env.AGENTS.getByName(id) as unknown as AgentObject,
    models: {
      list: async (options) => (await Promise.all(sources().map((source) => source(platform).list(options)))).flat(),
      async find(id) {
        for (const source of sources()) {
          const model = await source(platform).find(id);
          if (model) return model;
        }
        throw new RoostError(
          "model_not_found",
          `There is no model "${id}". GET /v1/models lists them; a remote one is named provider/model.`,
          { param: "model" },
        );
      },
    },
  };
  return platform;
}
