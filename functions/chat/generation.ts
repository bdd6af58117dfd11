/** What every dialect does between translating a request and translating the answer. */
import { RoostError } from "../../contracts/errors.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { type Call, mayUseProviders } from "../../platform/http/endpoint.ts";

export interface Generation {
  model: string;
  warnings: string[];
  /** Everything after `start`. */
  chunks: AsyncIterable<ModelChunk>;
}

/** Resolves once the model has accepted the request, so that a refusal can still be an HTTP status. */
export async function startGeneration(
  { platform, caller, signal }: Pick<Call, "platform" | "caller" | "signal">,
  request: ModelRequest,
): Promise<Generation> {
  const model = await platform.models.find(request.model);
  if (!model.open && !mayUseProviders(caller)) {
    throw new RoostError(
      "unauthorized",
      `${model.id} is a remote model, which may cost money. Use Roost's token as the API key, or set "open" on its provider.`,
    );
  }
  const iterator = model.generate({ ...request, model: model.id }, signal)[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done || first.value.type !== "start") throw new Error(`${model.id} did not begin its answer with start.`);
  return { model: model.id, warnings: first.value.warnings, chunks: { [Symbol.asyncIterator]: () => iterator } };
}

/** Names each field that was sent but is not in the dialect's schema. */
export function ignoredFields(body: Record<string, unknown>, known: object): string[] {
  return Object.keys(body)
    .filter((name) => !Object.hasOwn(known, name) && body[name] !== null)
    .map((name) => `${name} is not supported and was ignored`);
}

const maxWarningCharacters = 2000;

/** Warnings travel in a header, which suits every dialect and streams too. */
export function withWarnings(response: Response, warnings: string[]): Response {
  const text = warnings
    .join("; ")
    .slice(0, maxWarningCharacters)
    .replace(/[^ -~]/g, "?");
  if (text) response.headers.set("x-roost-warnings", text);
  return response;
}
