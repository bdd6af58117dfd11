import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { ModelChunk } from "../../../contracts/model-port.ts";
import type { Exchange } from "../exchange.ts";
import { type ReadExtras, toChunks } from "./chunks.ts";

export async function* streamFrom(
  model: LanguageModelV4,
  options: LanguageModelV4CallOptions,
  { signal }: Exchange,
  readExtras?: ReadExtras,
): AsyncGenerator<ModelChunk> {
  const { stream } = await model.doStream({ ...options, includeRawChunks: true, abortSignal: signal });
  // Cancelling a stream that the AI SDK has teed may never settle. The end of the exchange hangs up instead.
  yield* toChunks(stream.values({ preventCancel: true }), readExtras);
}

/** For fields of a protocol that the AI SDK has no option for. */
export function amendingBody<Body>(send: typeof fetch, amend: (body: Body) => object): typeof fetch {
  return (input, init) => send(input, { ...init, body: JSON.stringify(amend(JSON.parse(String(init?.body)) as Body)) });
}
