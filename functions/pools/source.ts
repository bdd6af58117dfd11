/** Pools as models. Each call is a member's, and is recorded, budgeted and filtered as that member's. */
import type { Attribution } from "../../contracts/activity.ts";
import { poolPrefix } from "../../contracts/pools.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model, ModelSource } from "../../platform/models.ts";
import { generate, onAny } from "./failover.ts";
import { findPool, modelOf, storedPools } from "./store.ts";
import type { PoolRow } from "./tables.ts";

/** Those that can be found. One that is missing is passed over at each call. */
async function membersOf(platform: Platform, { members }: PoolRow): Promise<Model[]> {
  const found = await Promise.allSettled(members.map((id) => platform.models.find(id)));
  return found.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
}

/** A chat must fit whichever member it moves to. */
async function windowOf(members: Model[]): Promise<number | null> {
  const windows = (await Promise.all(members.map((model) => model.window().catch(() => null)))).filter(
    (one) => one !== null,
  );
  return windows[0] ? Math.min(...windows) : null;
}

async function poolModel(platform: Platform, pool: PoolRow, whose: Attribution = {}): Promise<Model> {
  const members = await membersOf(platform, pool);
  return {
    id: modelOf(pool),
    local: false,
    open: members.length === pool.members.length && members.every(({ open }) => open),
    takesTools: members.every(({ takesTools }) => takesTools),
    window: () => windowOf(members),
    generate: (request, signal, more) => generate(platform, pool, request, signal, { ...whose, ...more }),
    countTokens: (request, signal, more) =>
      onAny(platform, pool, signal, { ...whose, ...more }, (model) =>
        model.countTokens({ ...request, model: model.id }, signal),
      ),
    embed: (request, signal, more) =>
      onAny(platform, pool, signal, { ...whose, ...more }, (model) =>
        model.embed({ ...request, model: model.id }, signal),
      ),
  };
}

export function poolModels(platform: Platform): ModelSource {
  return {
    async list({ openOnly }) {
      const listed = [];
      for (const pool of await storedPools(platform)) {
        if (openOnly && !(await poolModel(platform, pool)).open) continue;
        const created = Math.floor(Date.parse(pool.created_at) / 1000);
        listed.push({
          id: modelOf(pool),
          object: "model",
          created,
          owned_by: poolPrefix,
          local: false,
          kind: pool.kind ?? undefined,
        } as const);
      }
      return listed;
    },
    async find(id, attribution) {
      const pool = id?.startsWith(`${poolPrefix}/`) && (await findPool(platform, id.slice(poolPrefix.length + 1)));
      return pool ? poolModel(platform, pool, attribution) : undefined;
    },
    holdsPrefix: async (prefix) => prefix === poolPrefix && (await storedPools(platform)).length > 0,
  };
}
