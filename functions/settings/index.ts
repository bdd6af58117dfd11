import { defaultSettings, settingsRoutes as routes, type Settings } from "../../contracts/settings.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import { settingTable } from "./tables.ts";

export async function readSettings({ database }: Platform): Promise<Settings> {
  const rows = await database.select().from(settingTable);
  return { ...defaultSettings, ...Object.fromEntries(rows.map(({ name, json }) => [name, JSON.parse(json)])) };
}

export const settings = defineFeature({
  routes: [
    handle(routes.read, ({ platform }) => readSettings(platform)),
    handle(routes.change, async ({ platform, body }) => {
      if (body.default_model) await platform.models.find(body.default_model);
      const [first, ...rest] = Object.entries(body).map(([name, value]) => {
        const row = { name, json: JSON.stringify(value) };
        return platform.database
          .insert(settingTable)
          .values(row)
          .onConflictDoUpdate({ target: settingTable.name, set: row });
      });
      if (first) await platform.database.batch([first, ...rest]);
      return readSettings(platform);
    }),
  ],
  setUpTurn: async (platform, { model }) => ({ model: model ?? (await readSettings(platform)).default_model }),
});
