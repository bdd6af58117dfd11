import { localityOf } from "../../contracts/activity.ts";
import type { ListedModel } from "../../contracts/models.ts";
import type { ModelSettings, Provider } from "../../contracts/providers.ts";
import type { Platform } from "../../platform/index.ts";
import type { ModelSource, SourcedModel } from "../../platform/models.ts";
import { filtered } from "../privacy/index.ts";
import { keepCatalog, listedAs, modelsOf } from "./catalog.ts";
import { discover } from "./discovery.ts";
import { readSettings } from "./model-settings.ts";
import { remoteModel } from "./remote-model.ts";
import { accountOf, findProvider, listProviders } from "./store.ts";

const probeSeconds = 10;

export function providerModels(platform: Platform): ModelSource {
  async function listed(provider: Provider): Promise<ListedModel[]> {
    const created = Math.floor(Date.parse(provider.created_at) / 1000);
    return (await modelsOf(platform, provider)).data.map(({ id, kind, context_length }) => ({
      id,
      object: "model",
      created,
      owned_by: provider.id,
      local: false,
      kind,
      context_length,
    }));
  }

  return {
    async list({ openOnly }) {
      const providers = (await listProviders(platform)).filter(({ open }) => open || !openOnly);
      return (await Promise.all(providers.map(listed))).flat();
    },
    async find(id) {
      const [, providerId, name] = /^([^/]+)\/(.+)$/.exec(id ?? "") ?? [];
      const provider = providerId && (await findProvider(platform, providerId));
      return name && provider ? providerModel(platform, provider, name) : undefined;
    },
    holdsPrefix: async (prefix) => (await listProviders(platform)).some(({ id }) => id === prefix),
  };
}

export function providerModel(
  platform: Platform,
  provider: Provider,
  name: string,
  overrides?: Partial<ModelSettings>,
): SourcedModel {
  const settings = (): Promise<ModelSettings> => readSettings(platform, provider.id, name);
  // The keychain is opened only when the model is used, and so never for a caller who is turned away.
  const calls = filtered(platform, provider.id, async (attribution, guard) => {
    const account = await accountOf(platform, provider, attribution);
    return remoteModel({ ...account, exit: guard(account.exit) }, name, { ...(await settings()), ...overrides });
  });
  const locality = localityOf(provider.base_url);
  return {
    id: `${provider.id}/${name}`,
    local: false,
    locality,
    open: provider.open,
    takesTools: true,
    window: async () =>
      (await settings()).context_length ?? (await listedAs(platform, provider, name, true))?.context_length ?? null,
    prices: async () =>
      (await settings()).prices ?? (await listedAs(platform, provider, name, locality === "cloud"))?.prices,
    async probe() {
      const listing = await discover(await accountOf(platform, provider, { purpose: "check" }), probeSeconds);
      await keepCatalog(platform, provider, listing);
    },
    ...calls,
  };
}
