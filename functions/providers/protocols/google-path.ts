import type { Exchange } from "../exchange.ts";

/** Google puts the model in the URL, so a name must not be able to lead the key to another route. */
export function googlePath(model: string, exchange: Exchange): string {
  const [, folder = "models/", name] = /^(models\/|tunedModels\/)?(\w[\w.-]*)$/.exec(model) ?? [];
  if (!name) throw exchange.refusal("model", `has no model named "${model}". GET /v1/models lists them.`);
  return folder + name;
}
