import { RoostError } from "../../contracts/errors.ts";
import { localModelRoutes } from "../../contracts/local-models.ts";
import { modelRoutes } from "../../contracts/models.ts";
import { providerRoutes } from "../../contracts/providers.ts";
import { settingsRoutes } from "../../contracts/settings.ts";
import { systemRoutes } from "../../contracts/system.ts";
import type { RoostClient } from "../index.ts";
import type { Circumstances } from "./index.ts";

/** What a running server knows about a model or, with none named, about its default. */
export async function askServer(server: RoostClient, named?: string): Promise<Circumstances> {
  const [{ data: models }, { data: providers }, { default_model }, { resident_models: resident }] = await Promise.all([
    server.call(modelRoutes.list, {}),
    server.call(providerRoutes.list, {}),
    server.call(settingsRoutes.read, {}),
    server.call(systemRoutes.health, {}),
  ]);
  const isRemote = (name: string): boolean => providers.some(({ id }) => name.startsWith(`${id}/`));
  const exists = (name: string): boolean => isRemote(name) || models.some(({ id }) => id === name);
  let model = named;
  if (model === undefined || model === "default") {
    model =
      default_model && exists(default_model)
        ? default_model
        : models.find(({ local, kind }) => local && kind !== "embedding")?.id;
  } else if (!exists(model)) {
    model = (await server.call(localModelRoutes.show, { params: { id: model } })).id;
  }
  const listed = models.find(({ id }) => id === model);
  if (listed?.kind === "embedding")
    throw new RoostError("invalid_request", `${model} writes no text. Choose a chat model.`);
  return { url: server.url, model: model ?? "default", listed, providers, resident };
}
