/** The fields that Chat Completions and plain Completions share, as one vendor spells them. */
import type { ModelRequest } from "../../../contracts/model-port.ts";
import type { Exchange } from "../exchange.ts";
import type { Quirks } from "../vendors.ts";
import { ignoreCacheHints, tierOf } from "./adapter.ts";

export function sharedFields(request: ModelRequest, exchange: Exchange): Record<string, unknown> {
  const fields: Record<string, unknown> = { service_tier: tierOf(request, exchange) };
  const { chatNames } = exchange.quirks;
  for (const field of Object.keys(chatNames) as (keyof Quirks["chatNames"])[]) {
    const name = chatNames[field];
    if (name) fields[name] = request[field];
    else exchange.ignore(request, [field]);
  }
  exchange.ignore(request, ["keep_alive_seconds"]);
  return fields;
}

export function logprobsOf(request: ModelRequest, exchange: Exchange): number | undefined {
  if (!exchange.quirks.lacks.includes("logprobs")) return request.logprobs;
  exchange.ignore(request, ["logprobs"]);
  return undefined;
}

export function cacheFields(request: ModelRequest, exchange: Exchange): Record<string, unknown> {
  const { cache, model } = request;
  if (!cache) return {};
  const { cacheKey, cacheControlFor, cacheRetention } = exchange.quirks;
  const onRequest = cacheControlFor?.test(model);
  if (!cacheKey) ignoreCacheHints(request, exchange, ["key"]);
  if (!onRequest && !cacheRetention) ignoreCacheHints(request, exchange, ["long"]);
  return {
    ...(cacheKey && { [cacheKey]: cache.key }),
    ...(cacheRetention && cache.long && { [cacheRetention]: "24h" }),
    ...(onRequest && { cache_control: { type: "ephemeral", ttl: cache.long ? "1h" : undefined } }),
  };
}
