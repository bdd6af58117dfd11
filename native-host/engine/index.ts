import { EventEmitter, on } from "node:events";
import type { Logger } from "pino";
import { RoostError } from "../../contracts/errors.ts";
import type { EngineCapability } from "../../contracts/host/engine.ts";
import type { LocalModel } from "../../contracts/local-models.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { checkRequest, refuse } from "./check-request.ts";
import { Residency } from "./residency.ts";
import { readSettings } from "./settings.ts";

type Dependencies = { findModel: (id: string) => Promise<LocalModel>; env: NodeJS.ProcessEnv; log: Logger };

export function createEngine({ findModel, env, log }: Dependencies): EngineCapability & { close(): Promise<void> } {
  const residency = new Residency({ env, settings: readSettings(env), log });

  async function* generate(request: ModelRequest, signal?: AbortSignal): AsyncIterable<ModelChunk> {
    const model = await findModel(request.model);
    checkRequest(request);
    const abandoned = new AbortController();
    const stop = AbortSignal.any(signal ? [signal, abandoned.signal] : [abandoned.signal]);
    // The answer is pushed, not pulled, so a slow reader never holds a sequence. The context size bounds the buffer.
    const events = new EventEmitter<{ chunk: [ModelChunk]; end: [] }>();
    const chunks = on(events, "chunk", { close: ["end"] });
    const work = residency.use(model, stop, (engine) =>
      engine.generate(request, (chunk) => events.emit("chunk", chunk), stop),
    );
    const end = (): boolean => events.emit("end");
    work.then(end, end);
    try {
      for await (const [chunk] of chunks) {
        stop.throwIfAborted();
        yield chunk;
      }
      await work;
    } catch (error) {
      throw stop.aborted ? new RoostError("cancelled", "The request was cancelled.") : error;
    } finally {
      abandoned.abort();
    }
  }

  return {
    generate,
    countTokens: async () => refuse("model", "A local model cannot count tokens."),
    embed: async () => refuse("model", "A local model cannot make embeddings."),
    load: async () => refuse("model", "A local model is loaded by its first request."),
    resident: async () => residency.describe(),
    unload: ({ model }) => residency.unload(model).then(() => null),
    close: () => residency.close(),
  };
}
