import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { AnswerReader } from "./answer/answer-reader.ts";
import { ChunkPacer } from "./answer/chunk-pacer.ts";
import { thinkTags } from "./answer/reasoning-tags.ts";
import { TokenReader } from "./answer/token-reader.ts";
import type { Batcher } from "./decoding/batcher.ts";
import { Generation } from "./decoding/generation.ts";
import { Sampler } from "./decoding/sampler.ts";
import type { Constraints } from "./grammar/constraints.ts";
import { buildPrompt, type Language, offeredTools } from "./prompt/build-prompt.ts";
import { fitPrompt } from "./prompt/fit-prompt.ts";
import { reasoningBudget } from "./prompt/reasoning-controls.ts";
import { checkTokenIds } from "./prompt/token-ids.ts";
import { ForcedText } from "./speculation/forced-text.ts";
import { type Speculation, Speculator } from "./speculation/speculator.ts";
import { CallParser } from "./tool-calls/call-parser.ts";

type LoadedModel = Language & {
  batcher: Batcher;
  constraints: Constraints;
  window: number;
  speculation: Speculation | undefined;
};

/** One request from end to end: messages to tokens, tokens through the batch, and tokens back to chunks. */
export async function generate(
  loaded: LoadedModel,
  request: ModelRequest,
  emit: (chunk: ModelChunk) => void,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const { model, template, vocabulary, batcher, constraints, window, speculation } = loaded;
  checkTokenIds(model, Object.keys(request.logit_bias ?? {}), "logit_bias");
  const built = buildPrompt(request, loaded);
  const prompt = fitPrompt(built, request.model, window);
  const constraint = constraints.for(request, built.opening);
  const warnings = [...built.warnings, ...(constraint?.warnings ?? []), ...(speculation?.warnings ?? [])];
  const inJson = request.response_format !== undefined;
  if (inJson && request.stop?.length) warnings.push("stop: It is not applied to a JSON answer, which it could break.");
  if (request.fast) warnings.push("fast: A local model has one speed.");
  emit({ type: "start", warnings, input_tokens: prompt.length });

  const tags = template.reasoningTags ?? thinkTags;
  const parser = new CallParser(template.syntax, offeredTools(request), inJson);
  const pacer = new ChunkPacer(emit);
  const reader = new AnswerReader(
    { tags, opening: built.opening, parser, stop: inJson ? [] : (request.stop ?? []) },
    (piece) => pacer.push(piece),
  );
  const tokens = new TokenReader(reader, vocabulary, { tokens: reasoningBudget(request), ending: tags.ending });
  const limit = Math.min(request.max_tokens ?? Number.POSITIVE_INFINITY, window - prompt.length);
  const generation = new Generation({
    prompt,
    limit,
    signal,
    createSampler: (sequence) => new Sampler(sequence, request, limit, constraint?.grammar),
    onToken(sampled) {
      tokens.read(sampled);
      return reader.stopped ? "stop" : "continue";
    },
    forced: () => tokens.forced(),
    speculator:
      speculation && new Speculator(speculation, prompt, constraint && new ForcedText(constraint.start, vocabulary)),
  });
  const { reason, cachedTokens, outputTokens, timings } = await batcher.run(generation, request);
  const ending = reader.finish(reason);
  pacer.flush();
  if (ending.reason !== "length") constraint?.check(reader.written);
  emit({
    type: "finish",
    ...ending,
    usage: {
      input_tokens: prompt.length,
      cached_tokens: cachedTokens,
      output_tokens: outputTokens,
      reasoning_tokens: tokens.reasoningTokens || undefined,
    },
    timings,
  });
}
