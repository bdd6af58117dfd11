/** One model name over several back ends. */
import { poolRoutes as routes } from "../../contracts/pools.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { checkPoolsInUse, healthJob } from "./health.ts";
import { forgetOldPlaces } from "./places.ts";
import { poolModels } from "./source.ts";
import { changePool, checked, createPool, removePool, requirePool, shown, storedPools } from "./store.ts";

export const pools = defineFeature({
  routes: [
    handle(routes.create, ({ platform, body }) => createPool(platform, body)),
    handle(routes.list, async ({ platform }) => ({
      data: await Promise.all((await storedPools(platform)).map((pool) => shown(platform, pool))),
    })),
    handle(routes.change, async ({ platform, params, body }) =>
      changePool(platform, await requirePool(platform, params.name), body),
    ),
    handle(routes.check, async ({ platform, params }) => checked(platform, await requirePool(platform, params.name))),
    handle(routes.remove, async ({ platform, params }) => {
      await removePool(platform, await requirePool(platform, params.name));
      return ok;
    }),
  ],
  models: poolModels,
  longJobs: { [healthJob]: checkPoolsInUse },
  housekeeping: forgetOldPlaces,
});
