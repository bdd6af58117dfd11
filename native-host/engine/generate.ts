import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { AnswerReader } from "./answer/answer-reader.ts";
import { Generation } from "./decoding/generation.ts";
import { samplingOptions } from "./decoding/sampling.ts";
import type { LoadedModel } from "./loading/load-model.ts";
import { fitPrompt } from "./prompt/fit-prompt.ts";

/** One request from end to end: messages to tokens, tokens through the batch, and tokens back to chunks. */
export async function generate(
  { template, vocabulary, batcher, placement }: LoadedModel,
  request: ModelRequest,
  emit: (chunk: ModelChunk) => void,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const tools = request.tool_choice === "none" ? [] : (request.tools ?? []);
  const text = template.render(request.messages, tools);
  const prompt = fitPrompt(text, vocabulary, request.model, placement.context_size);
  const warnings = [...template.warnings];
  if (tools.some((tool) => tool.strict)) warnings.push("strict: A local model's arguments are not held to the schema.");
  emit({ type: "start", warnings, input_tokens: prompt.length });

  const reader = new AnswerReader({ prompt: text, request: { ...request, tools }, syntax: template.syntax }, emit);
  const decode = vocabulary.decoder(reader.markers);
  const limit = Math.min(request.max_tokens ?? Number.POSITIVE_INFINITY, placement.context_size - prompt.length);
  let reasoningTokens = 0;
  const generation = new Generation({
    prompt,
    limit,
    signal,
    sampling: (output) => samplingOptions(request, output, limit),
    onToken(token) {
      reader.read(decode(token));
      if (reader.reasoning) reasoningTokens++;
      return reader.stopped ? "stop" : "continue";
    },
  });
  const { reason, cachedTokens, outputTokens, timings } = await batcher.run(generation);
  emit({
    type: "finish",
    ...reader.finish(reason),
    usage: {
      input_tokens: prompt.length,
      cached_tokens: cachedTokens,
      output_tokens: outputTokens,
      reasoning_tokens: reasoningTokens || undefined,
    },
    timings,
  });
}
