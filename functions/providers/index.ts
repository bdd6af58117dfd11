import { RoostError } from "../../contracts/errors.ts";
import { type Provider, providerRoutes as routes } from "../../contracts/providers.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import { providerModels } from "./source.ts";
import { findProvider, listProviders, removeProvider, saveProvider } from "./store.ts";

async function requireProvider(platform: Platform, id: string): Promise<Provider> {
  const provider = await findProvider(platform, id);
  if (!provider) throw new RoostError("not_found", `There is no provider "${id}". GET /providers lists them.`);
  return provider;
}

export const providers = defineFeature({
  routes: [
    handle(routes.create, async ({ platform, body: { api_key, ...fields } }) => {
      if (await findProvider(platform, fields.id)) {
        throw new RoostError("conflict", `There is already a provider "${fields.id}". Edit it, or choose another id.`);
      }
      return saveProvider(platform, { ...fields, has_key: false, created_at: new Date().toISOString() }, api_key);
    }),
    handle(routes.list, async ({ platform }) => ({ data: await listProviders(platform) })),
    handle(routes.change, async ({ platform, params, body: { api_key, ...fields } }) =>
      saveProvider(platform, { ...(await requireProvider(platform, params.id)), ...fields }, api_key),
    ),
    handle(routes.remove, async ({ platform, params }) => {
      await removeProvider(platform, (await requireProvider(platform, params.id)).id);
      return ok;
    }),
  ],
  models: providerModels,
});
