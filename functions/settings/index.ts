import { toRoostError } from "../../contracts/errors.ts";
import { defaultSettings, settingsRoutes as routes, type Settings } from "../../contracts/settings.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model } from "../../platform/models.ts";
import { settingTable } from "./tables.ts";

/** The engine's are kept by the host, which needs them before any request. */
async function readStored({ database }: Platform): Promise<Omit<Settings, "engine">> {
  const rows = await database.select().from(settingTable);
  return { ...defaultSettings, ...Object.fromEntries(rows.map(({ name, json }) => [name, JSON.parse(json)])) };
}

/** The owner's choice or, if that has been deleted, the best local model. */
export async function defaultModel(platform: Platform): Promise<Model> {
  const { default_model: chosen } = await readStored(platform);
  return platform.models.find(chosen ?? undefined).catch((error: unknown) => {
    if (!chosen || toRoostError(error).code !== "model_not_found") throw error;
    return platform.models.find(undefined);
  });
}

export const settings = defineFeature({
  routes: [
    handle(routes.read, async ({ platform }) => ({
      ...(await readStored(platform)),
      engine: await platform.host.engine.configure({}),
    })),
    handle(routes.change, async ({ platform, body: { engine: changes = {}, ...body } }) => {
      if (body.default_model) await platform.models.find(body.default_model);
      const engine = await platform.host.engine.configure(changes);
      const [first, ...rest] = Object.entries(body).map(([name, value]) => {
        const row = { name, json: JSON.stringify(value) };
        return platform.database
          .insert(settingTable)
          .values(row)
          .onConflictDoUpdate({ target: settingTable.name, set: row });
      });
      if (first) await platform.database.batch([first, ...rest]);
      return { ...(await readStored(platform)), engine };
    }),
  ],
  setUpTurn: async (platform, { model }) => ({ model: model ?? (await defaultModel(platform)).id }),
});
