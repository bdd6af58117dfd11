/** What every dialect does between translating a request and translating the answer. */
import type { ModelChunk, ModelMessage, ModelRequest } from "../../contracts/model-port.ts";
import type { Model } from "../../platform/models.ts";
import { keepingSignatures, withSignatures } from "./signatures.ts";
import { textPart } from "./translation/parts.ts";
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
  const answer = model.generate(requestFor(model, prompt, warnings), signal);
  const iterator = (model.local ? answer : keepingSignatures(model.id, answer))[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done || first.value.type !== "start") throw new Error(`${model.id} did not begin its answer with start.`);
  warnings.add(...first.value.warnings);
  return { model: model.id, inputTokens: first.value.input_tokens, chunks: { [Symbol.asyncIterator]: () => iterator } };
}

export async function countTokens(model: Model, prompt: Prompt, { signal, warnings }: Context): Promise<number> {
  const count = await model.countTokens(requestFor(model, prompt, warnings), signal);
  warnings.add(...count.warnings);
  return count.input_tokens;
}

function requestFor({ id, local }: Model, prompt: Prompt, warnings: Warnings): ModelRequest {
  checkTools(prompt);
  const messages = prompt.messages.map((message) => (local ? unseen(message, warnings) : withSignatures(id, message)));
  return { ...prompt, model: id, messages };
}

/** An agent cannot take back a picture that one of its tools returned, so a refusal would end its session for good. */
function unseen(message: ModelMessage, warnings: Warnings): ModelMessage {
  if (message.role !== "tool" || message.parts.every(({ type }) => type === "text")) return message;
  warnings.add(
    "messages: A local model cannot see a tool's image or file. A local Ollama or llama-server as a provider can",
  );
  const parts = message.parts.map((part) =>
    part.type === "text" ? part : textPart(`[This model cannot see the ${part.type}.]`),
  );
  return { ...message, parts };
}
