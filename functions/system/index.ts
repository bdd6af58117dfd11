import { systemRoutes as routes } from "../../contracts/system.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { openapiDocument } from "./openapi.ts";

export const system = defineFeature({
  routes: [
    handle(routes.health, async ({ platform: { host } }) => {
      const [ready, { version }, resident_models] = await Promise.all([
        host.system.ready({}),
        host.system.identity({}),
        host.engine.resident({}),
      ]);
      return { status: ready ? ("ready" as const) : ("starting" as const), version, resident_models };
    }),
    handle(routes.openapi, async ({ platform, routes: served }) =>
      openapiDocument(served, (await platform.host.system.identity({})).version),
    ),
    handle(routes.shutdown, async ({ platform }) => {
      await platform.host.system.shutdown({});
      return ok;
    }),
  ],
});
