/** What every dialect does between translating a request and translating the answer. */
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import type { Model } from "../../platform/models.ts";
import { checkTools } from "./translation/tools.ts";
import type { Warnings } from "./warnings.ts";

/** A request before its model is known. */
export type Prompt = Omit<ModelRequest, "model">;

export interface Context {
  signal: AbortSignal;
  warnings: Warnings;
}

export interface Generation {
  model: string;
  /** Known this early only for a local model. */
  inputTokens: number | undefined;
  /** Everything after `start`. */
  chunks: AsyncIterable<ModelChunk>;
}

/** Resolves once the model has accepted the request, so that a refusal can still be an HTTP status. */
export async function startGeneration(
  model: Model,
  prompt: Prompt,
  { signal, warnings }: Context,
): Promise<Generation> {
  checkTools(prompt);
  const iterator = model.generate({ ...prompt, model: model.id }, signal)[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done || first.value.type !== "start") throw new Error(`${model.id} did not begin its answer with start.`);
  warnings.add(...first.value.warnings);
  return { model: model.id, inputTokens: first.value.input_tokens, chunks: { [Symbol.asyncIterator]: () => iterator } };
}

export async function countTokens(model: Model, prompt: Prompt, { signal, warnings }: Context): Promise<number> {
  checkTools(prompt);
  const count = await model.countTokens({ ...prompt, model: model.id }, signal);
  warnings.add(...count.warnings);
  return count.input_tokens;
}
