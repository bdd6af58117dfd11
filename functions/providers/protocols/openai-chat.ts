import { OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import type { JSONValue, LanguageModelV4Message } from "@ai-sdk/provider";
import { z } from "zod";
import { jsonObject, type ModelChunk, type ModelRequest, type ProviderData } from "../../../contracts/model-port.ts";
import type { Exchange } from "../exchange.ts";
import { fitHistory } from "../history.ts";
import { toCallOptions } from "../sdk/call-options.ts";
import type { Extras } from "../sdk/chunks.ts";
import { streamFrom } from "../sdk/stream.ts";
import { effortOf, refusePrefill } from "./adapter.ts";
import { cacheFields, logprobsOf, sharedFields } from "./chat-fields.ts";
import { openaiLogprobs } from "./logprobs.ts";

type Json = Record<string, unknown>;

export function generate(request: ModelRequest, exchange: Exchange): AsyncIterable<ModelChunk> {
  const { quirks } = exchange;
  if (quirks.prefill === "no") refusePrefill(request, exchange);
  if (quirks.prefill === "unknown" && request.prefill) {
    exchange.warn("prefill", "the last assistant message was sent, but not every server continues it");
  }
  const rules = {
    ownData: quirks.effort === "nested" ? ["openrouter"] : ["chat"],
    takesUnsignedReasoning: quirks.pastReasoning !== null,
    strictIds: quirks.firstParty,
    textOnlyResults: true,
  };
  const options = toCallOptions(withToolChoice(request, exchange), fitHistory(request, rules, exchange));
  const logprobs = logprobsOf(request, exchange);
  const fields = {
    ...sharedFields(request, exchange),
    ...cacheFields(request, exchange),
    ...reasoningFields(request, exchange),
    ...(logprobs !== undefined && { logprobs: true, top_logprobs: logprobs }),
    // OpenAI refuses this field where there are no tools, and there it means nothing.
    ...(!request.tools?.length && { parallel_tool_calls: undefined }),
  };
  const model = new OpenAICompatibleChatLanguageModel(request.model, {
    provider: "chat",
    url: ({ path }) => exchange.baseUrl + path,
    headers: exchange.headers,
    fetch: exchange.fetch,
    includeUsage: true,
    supportsStructuredOutputs: true,
    transformRequestBody: (body) => ({
      ...body,
      ...fields,
      messages: (body.messages as Json[]).map(({ reasoning_content, ...message }) =>
        quirks.pastReasoning ? { ...message, [quirks.pastReasoning]: reasoning_content } : message,
      ),
    }),
  });
  const providerOptions = { chat: { strictJsonSchema: request.response_format?.strict ?? false } };
  const prompt = options.prompt.map(withReasoningDetails);
  return streamFrom(model, { ...options, prompt, providerOptions }, exchange, readExtras);
}

/** Where the field is ignored, leaving tools out still says "none", and narrows a named choice to that tool. */
function withToolChoice(request: ModelRequest, exchange: Exchange): ModelRequest {
  const { tool_choice: choice = "auto", tools } = request;
  if (choice === "auto" || !exchange.quirks.lacks.includes("tool_choice")) return request;
  if (choice === "none") return { ...request, tools: undefined };
  exchange.warn("tool_choice", `${exchange.provider.id} cannot force a call, so the model may answer in text`);
  return { ...request, tools: tools?.filter(({ name }) => choice === "required" || name === choice.name) };
}

function reasoningFields(request: ModelRequest, exchange: Exchange): Json {
  if (!request.reasoning) return {};
  if (exchange.quirks.effort === "flat") return { reasoning_effort: effortOf(request, exchange) };
  const { effort, budget_tokens } = request.reasoning;
  if (budget_tokens === undefined || effort === "none") return { reasoning: effort ? { effort } : { enabled: true } };
  if (effort)
    exchange.warn("reasoning.effort", `${exchange.provider.id} takes this or a budget, so the budget was sent`);
  return { reasoning: { max_tokens: budget_tokens } };
}

const detailsIn = (data: ProviderData): Json[] => (data?.openrouter?.reasoning_details as Json[] | undefined) ?? [];

/** OpenRouter passes upstream signatures in `reasoning_details`, and wants them back on the message. */
function withReasoningDetails(message: LanguageModelV4Message): LanguageModelV4Message {
  if (message.role !== "assistant") return message;
  const details = message.content.flatMap((part) => detailsIn(part.providerOptions)) as JSONValue[];
  return details.length > 0
    ? { ...message, providerOptions: { openaiCompatible: { reasoning_details: details } } }
    : message;
}

const signedCall = z.object({ extra_content: z.object({ google: z.object({ thought_signature: z.string() }) }) });

const event = z.object({
  choices: z.array(
    z.object({
      logprobs: z.object({ content: openaiLogprobs.nullish() }).nullish(),
      delta: z
        .object({ reasoning_details: z.array(jsonObject).nullish(), tool_calls: z.array(z.unknown()).nullish() })
        .nullish(),
    }),
  ),
});

function readExtras(raw: unknown, held: ProviderData): Extras {
  const { logprobs, delta } = event.safeParse(raw).data?.choices[0] ?? {};
  const details = delta?.reasoning_details;
  return {
    logprobs: logprobs?.content ?? undefined,
    reasoningData: details?.length
      ? { openrouter: { reasoning_details: details.reduce(joinDetail, detailsIn(held)) } }
      : undefined,
    callData: delta?.tool_calls?.map((call) => {
      const thoughtSignature = signedCall.safeParse(call).data?.extra_content.google.thought_signature;
      return thoughtSignature ? { chat: { thoughtSignature } } : undefined;
    }),
  };
}

/** Text comes in pieces, and its signature holds only for the whole. */
function joinDetail(details: Json[], piece: Json): Json[] {
  const last = details.at(-1);
  const field = { "reasoning.text": "text", "reasoning.summary": "summary" }[String(piece.type)];
  if (!field || !last || last.type !== piece.type || last.signature) return [...details, piece];
  return [...details.slice(0, -1), { ...last, ...piece, [field]: `${last[field] ?? ""}${piece[field] ?? ""}` }];
}
