import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { AnswerReader } from "./answer/answer-reader.ts";
import { thinkTags } from "./answer/reasoning-tags.ts";
import { TokenReader } from "./answer/token-reader.ts";
import type { Batcher } from "./decoding/batcher.ts";
import { Generation } from "./decoding/generation.ts";
import { Sampler } from "./decoding/sampler.ts";
import { buildPrompt, type Language, offeredTools } from "./prompt/build-prompt.ts";
import { fitPrompt } from "./prompt/fit-prompt.ts";
import { reasoningBudget } from "./prompt/reasoning-controls.ts";
import { checkTokenIds } from "./prompt/token-ids.ts";

type LoadedModel = Language & { batcher: Batcher; window: number };

/** One request from end to end: messages to tokens, tokens through the batch, and tokens back to chunks. */
export async function generate(
  loaded: LoadedModel,
  request: ModelRequest,
  emit: (chunk: ModelChunk) => void,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const { model, template, vocabulary, batcher, window } = loaded;
  checkTokenIds(model, Object.keys(request.logit_bias ?? {}), "logit_bias");
  const built = buildPrompt(request, loaded);
  const prompt = fitPrompt(built, request.model, window);
  const warnings = [...built.warnings];
  if (request.fast) warnings.push("fast: A local model has one speed.");
  emit({ type: "start", warnings, input_tokens: prompt.length });

  const tags = template.reasoningTags ?? thinkTags;
  const reader = new AnswerReader(
    { tags, opening: built.opening, request: { ...request, tools: offeredTools(request) }, syntax: template.syntax },
    emit,
  );
  const tokens = new TokenReader(reader, vocabulary, { tokens: reasoningBudget(request), ending: tags.ending });
  const limit = Math.min(request.max_tokens ?? Number.POSITIVE_INFINITY, window - prompt.length);
  const generation = new Generation({
    prompt,
    limit,
    signal,
    createSampler: (sequence) => new Sampler(sequence, request, limit),
    onToken(sampled) {
      tokens.read(sampled);
      return reader.stopped ? "stop" : "continue";
    },
    forced: () => tokens.forced(),
  });
  const { reason, cachedTokens, outputTokens, timings } = await batcher.run(generation);
  emit({
    type: "finish",
    ...reader.finish(reason),
    usage: {
      input_tokens: prompt.length,
      cached_tokens: cachedTokens,
      output_tokens: outputTokens,
      reasoning_tokens: tokens.reasoningTokens || undefined,
    },
    timings,
  });
}
