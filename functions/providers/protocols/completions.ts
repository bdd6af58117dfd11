/** A raw prompt, through /completions. The AI SDK wraps such prompts in a template of its own, so it is not used. */
import { EventSourceParserStream } from "eventsource-parser/stream";
import { z } from "zod";
import type { FinishReason, ModelChunk, ModelRequest, Usage } from "../../../contracts/model-port.ts";
import type { Exchange } from "../exchange.ts";
import { cutShort } from "../sdk/chunks.ts";
import { ignoreCacheHints } from "./adapter.ts";
import { logprobsOf, sharedFields } from "./chat-fields.ts";
import { likelihood, openaiLogprobs } from "./logprobs.ts";

const logprobs = z.union([
  z.object({ content: openaiLogprobs }).transform(({ content }) => content),
  z
    .object({
      tokens: z.array(z.string()),
      token_logprobs: z.array(z.number()),
      top_logprobs: z.array(z.record(z.string(), z.number()).nullable()).nullish(),
    })
    .transform(({ tokens, token_logprobs, top_logprobs }) =>
      tokens.map((token, at) => ({
        ...likelihood(token, token_logprobs[at] ?? 0),
        top_logprobs: Object.entries(top_logprobs?.[at] ?? {})
          .map(([other, logprob]) => likelihood(other, logprob))
          .sort((a, b) => b.logprob - a.logprob),
      })),
    ),
]);

const event = z.object({
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({ text: z.string().nullish(), finish_reason: z.string().nullish(), logprobs: z.unknown().optional() }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: z.int(),
      completion_tokens: z.int(),
      prompt_tokens_details: z.object({ cached_tokens: z.int().nullish() }).nullish(),
    })
    .nullish(),
});

export async function* generate(request: ModelRequest, exchange: Exchange): AsyncGenerator<ModelChunk> {
  if (!exchange.protocol.startsWith("openai") || exchange.quirks.lacks.includes("completions")) {
    throw exchange.refusal("raw", "has no route that continues a plain prompt. Send messages instead.");
  }
  if (exchange.quirks.templatesRawPrompts) exchange.warn("raw", `${exchange.provider.id} adds its chat template`);
  exchange.ignore(request, ["tools", "tool_choice", "response_format", "reasoning"]);
  ignoreCacheHints(request, exchange, ["key", "long"]);
  const { body } = await exchange.send("/completions", {
    model: request.model,
    ...request.raw,
    ...sharedFields({ ...request, max_tokens: undefined }, exchange),
    max_tokens: request.max_tokens,
    logprobs: logprobsOf(request, exchange),
    stream: true,
    stream_options: { include_usage: true },
  });
  yield { type: "start", warnings: [] };
  let reason: FinishReason | undefined;
  let usage: Usage = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };
  for await (const { data } of body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ??
    []) {
    if (data === "[DONE]") break;
    const { error, choices, usage: counted } = event.parse(JSON.parse(data));
    if (error) throw error;
    const { text, finish_reason: finish, logprobs: figures } = choices?.[0] ?? {};
    if (text) yield { type: "text", text, logprobs: logprobs.safeParse(figures).data };
    if (finish) reason = finish === "length" || finish === "content_filter" ? finish : "stop";
    if (!counted) continue;
    const cached_tokens = counted.prompt_tokens_details?.cached_tokens ?? 0;
    usage = { input_tokens: counted.prompt_tokens, cached_tokens, output_tokens: counted.completion_tokens };
  }
  if (!reason) throw cutShort();
  yield { type: "finish", reason, usage };
}
