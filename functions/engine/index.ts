import { engineRoutes as routes } from "../../contracts/engine.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { formatMetrics } from "./metrics.ts";

export const engine = defineFeature({
  routes: [
    handle(routes.status, ({ platform }) => platform.host.engine.status({})),
    handle(routes.unload, async ({ platform: { host }, params }) => {
      await host.engine.unload({ model: (await host.models.find(params)).id });
      return ok;
    }),
    handle(routes.clearCache, async ({ platform: { host }, query }) => {
      await host.engine.clearCache({ model: query.model && (await host.models.find({ id: query.model })).id });
      return ok;
    }),
    handle(routes.metrics, async ({ platform }) => {
      const headers = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };
      return new Response(formatMetrics(await platform.host.engine.status({})), { headers });
    }),
  ],
});
