import { OpenAIResponsesLanguageModel } from "@ai-sdk/openai/internal";
import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { z } from "zod";
import type { ModelChunk, ModelRequest } from "../../../contracts/model-port.ts";
import type { Exchange } from "../exchange.ts";
import { fitHistory } from "../history.ts";
import { toCallOptions, toSampling } from "../sdk/call-options.ts";
import type { Extras } from "../sdk/chunks.ts";
import { amendingBody, streamFrom } from "../sdk/stream.ts";
import { effortOf, ignoreCacheHints, refusePrefill, tierOf } from "./adapter.ts";
import { openaiLogprobs } from "./logprobs.ts";

interface Body {
  include?: string[];
  reasoning?: object;
  top_logprobs?: number;
  service_tier?: string;
  prompt_cache_retention?: string;
}

export function generate(request: ModelRequest, exchange: Exchange): AsyncIterable<ModelChunk> {
  const options = toOptions(request, exchange);
  const fetch = amendingBody(exchange.fetch, (body: Body) => amend(body, request, exchange));
  const model = new OpenAIResponsesLanguageModel(request.model, { ...configOf(exchange), fetch });
  return streamFrom(model, options, exchange, readExtras);
}

export async function countTokens(request: ModelRequest, exchange: Exchange): Promise<number> {
  const { args } = await OpenAIResponsesLanguageModel.prepareRequest({
    modelId: request.model,
    config: configOf(exchange),
    options: toOptions(request, exchange),
  });
  const { model, input, tools, tool_choice, text, reasoning, parallel_tool_calls } = args;
  const body = { model, input, tools, tool_choice, text, reasoning, parallel_tool_calls };
  return (await exchange.read(z.object({ input_tokens: z.int() }), "/responses/input_tokens", body)).input_tokens;
}

function configOf({ baseUrl, headers }: Exchange): ConstructorParameters<typeof OpenAIResponsesLanguageModel>[1] {
  // Open Responses servers need the type of each message spelled out.
  return { provider: "openai.responses", url: ({ path }) => baseUrl + path, headers, explicitMessageItemType: true };
}

function toOptions(request: ModelRequest, exchange: Exchange): LanguageModelV4CallOptions {
  refusePrefill(request, exchange);
  exchange.ignore(request, ["min_p", "repeat_penalty", "logit_bias", "template_options", "keep_alive_seconds"]);
  const { firstParty, cacheRetention } = exchange.quirks;
  if (!cacheRetention) ignoreCacheHints(request, exchange, ["long"]);
  return {
    ...toCallOptions(request, fitHistory(request, { ownData: ["openai"], strictIds: true }, exchange)),
    ...toSampling(request),
    reasoning: effortOf(request, exchange),
    providerOptions: {
      openai: {
        store: false,
        parallelToolCalls: request.parallel_tool_calls,
        strictJsonSchema: request.response_format?.strict ?? false,
        passThroughUnsupportedFiles: true,
        // The AI SDK takes no 0, so `amend` puts the true number back.
        logprobs: request.logprobs === undefined ? undefined : 1,
        serviceTier: firstParty ? tierOf(request, exchange) : undefined,
        promptCacheKey: request.cache?.key,
        promptCacheRetention: cacheRetention && request.cache?.long ? "24h" : undefined,
      },
    },
  };
}

/** The AI SDK sends reasoning and tiers only to models in its list of OpenAI's, which says nothing of other vendors'. */
function amend(body: Body, request: ModelRequest, exchange: Exchange): Body {
  const { firstParty, encryptsReasoning } = exchange.quirks;
  const effort = effortOf(request, exchange);
  const counted = { ...body, top_logprobs: body.top_logprobs && request.logprobs };
  if (firstParty) {
    if (effort && effort !== "none" && !body.reasoning) exchange.warn("reasoning", `${request.model} does not reason`);
    return counted;
  }
  const encrypted = encryptsReasoning || (effort && effort !== "none") ? ["reasoning.encrypted_content"] : [];
  const include = [...new Set([...(body.include ?? []), ...encrypted])];
  return {
    ...counted,
    reasoning: body.reasoning ?? (effort && { effort }),
    include: include.length > 0 ? include : undefined,
    service_tier: tierOf(request, exchange),
  };
}

const delta = z.object({ type: z.string(), delta: z.string(), logprobs: openaiLogprobs.nullish() });

/** Servers for open models stream the reasoning itself, where OpenAI streams a summary. */
function readExtras(raw: unknown): Extras {
  const { data } = delta.safeParse(raw);
  if (data?.type === "response.output_text.delta") return { logprobs: data.logprobs ?? undefined };
  return /^response\.reasoning(_text)?\.delta$/.test(data?.type ?? "") ? { reasoning: data?.delta } : {};
}
