import { GoogleLanguageModel } from "@ai-sdk/google/internal";
import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { z } from "zod";
import type { ModelChunk, ModelRequest } from "../../../contracts/model-port.ts";
import { newId } from "../../../core/ids.ts";
import type { Exchange } from "../exchange.ts";
import { fitHistory } from "../history.ts";
import { toCallOptions, toSampling } from "../sdk/call-options.ts";
import type { Extras } from "../sdk/chunks.ts";
import { amendingBody, streamFrom } from "../sdk/stream.ts";
import { ignoreCacheHints, refusePrefill, tierOf } from "./adapter.ts";
import { googlePath } from "./google-path.ts";
import { likelihood } from "./logprobs.ts";

const rules = { ownData: ["google"], strictIds: true, strictTurns: true };

export function generate(request: ModelRequest, exchange: Exchange): AsyncIterable<ModelChunk> {
  const { logprobs } = request;
  const fetch =
    logprobs === undefined
      ? exchange.fetch
      : amendingBody(exchange.fetch, (body: { generationConfig: object }) => ({
          ...body,
          generationConfig: { ...body.generationConfig, responseLogprobs: true, logprobs: logprobs || undefined },
        }));
  googlePath(request.model, exchange);
  const model = new GoogleLanguageModel(request.model, { ...configOf(exchange), fetch });
  return streamFrom(model, toOptions(request, exchange), exchange, logprobs === undefined ? undefined : readExtras);
}

export async function countTokens(request: ModelRequest, exchange: Exchange): Promise<number> {
  const model = googlePath(request.model, exchange);
  const { args } = await GoogleLanguageModel.prepareRequest({
    modelId: request.model,
    config: configOf(exchange),
    options: toOptions(request, exchange),
  });
  const { contents, systemInstruction, tools, toolConfig } = args;
  const body = { generateContentRequest: { model, contents, systemInstruction, tools, toolConfig } };
  return (await exchange.read(z.object({ totalTokens: z.int() }), `/${model}:countTokens`, body)).totalTokens;
}

function configOf({ baseUrl, headers }: Exchange): ConstructorParameters<typeof GoogleLanguageModel>[1] {
  return { provider: "google.generative-ai", baseURL: baseUrl, headers, generateId: () => newId("call_") };
}

function toOptions(request: ModelRequest, exchange: Exchange): LanguageModelV4CallOptions {
  refusePrefill(request, exchange);
  exchange.ignore(request, ["min_p", "repeat_penalty", "logit_bias", "template_options", "keep_alive_seconds"]);
  if (request.parallel_tool_calls === false) exchange.ignore(request, ["parallel_tool_calls"]);
  ignoreCacheHints(request, exchange, ["key", "long"]);
  const { reasoning } = request;
  const thinking = reasoning && reasoning.effort !== "none";
  const thinkingBudget = reasoning?.budget_tokens;
  if (thinking && reasoning.effort && thinkingBudget !== undefined) {
    exchange.warn("reasoning.effort", `${exchange.provider.id} takes this or a budget, so the budget was sent`);
  }
  return {
    ...toCallOptions(request, fitHistory(request, rules, exchange)),
    ...toSampling(request),
    reasoning: reasoning && (reasoning.effort ?? "medium"),
    providerOptions: {
      google: {
        thinkingConfig: thinking
          ? { includeThoughts: true, ...(thinkingBudget !== undefined && { thinkingBudget }) }
          : undefined,
        serviceTier: tierOf(request, exchange),
      },
    },
  };
}

// Google leaves out a field that is zero or empty.
const candidate = z
  .object({ token: z.string().default(""), logProbability: z.number().default(0) })
  .transform(({ token, logProbability }) => likelihood(token, logProbability));

const event = z.object({
  candidates: z.array(
    z.object({
      logprobsResult: z.object({
        chosenCandidates: z.array(candidate),
        topCandidates: z.array(z.object({ candidates: z.array(candidate).default([]) })).default([]),
      }),
    }),
  ),
});

function readExtras(raw: unknown): Extras {
  const result = event.safeParse(raw).data?.candidates[0]?.logprobsResult;
  return {
    logprobs: result?.chosenCandidates.map((chosen, at) => ({
      ...chosen,
      top_logprobs: result.topCandidates[at]?.candidates ?? [],
    })),
  };
}
