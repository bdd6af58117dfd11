import { type Sampling, samplingFields } from "../../../contracts/chat/fields.ts";
import type { Service } from "../../../contracts/chat/openai-fields.ts";
import type { Prompt } from "../generation.ts";
import type { Warnings } from "../warnings.ts";

const names = Object.keys(samplingFields) as (keyof Sampling)[];

export function samplingOf(fields: Sampling): Sampling {
  return Object.fromEntries(names.map((name) => [name, fields[name]]));
}

/** An empty sequence would end every answer at once. */
export function stopsOf(stop: string | string[] | undefined): string[] | undefined {
  const stops = [stop ?? []].flat().filter(Boolean);
  return stops.length > 0 ? stops : undefined;
}

export function serviceOf(fields: Service, warnings: Warnings): Pick<Prompt, "fast" | "cache"> {
  const { service_tier: tier = "auto", prompt_cache_key: key, prompt_cache_retention: retention } = fields;
  const fast = tier === "priority" || tier === "fast";
  if (!fast && tier !== "auto" && tier !== "default")
    warnings.add(`service_tier: ${tier} is not offered and was ignored`);
  return {
    fast: tier === "auto" ? undefined : fast,
    cache: key || retention ? { key, long: retention === "24h" } : undefined,
  };
}
