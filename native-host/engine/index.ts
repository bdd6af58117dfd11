import { EventEmitter, on } from "node:events";
import type { Logger } from "pino";
import { RoostError } from "../../contracts/errors.ts";
import type { EngineCapability } from "../../contracts/host/engine.ts";
import type { LocalModel } from "../../contracts/local-models.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import { defaultEngineConfiguration } from "../../contracts/system.ts";
import { checkRequest } from "./check-request.ts";
import { embedInSlices, takingTurns } from "./embedding/slices.ts";
import { Residency } from "./residency.ts";
import { readSettings } from "./settings.ts";

type Dependencies = { findModel: (id: string) => Promise<LocalModel>; env: NodeJS.ProcessEnv; log: Logger };

export function createEngine({ findModel, env, log }: Dependencies): EngineCapability & { close(): Promise<void> } {
  const launch = { env, settings: readSettings(env), log };
  const limits = { idleSeconds: 15 * 60, mostRequests: 64 };
  const chat = new Residency({ ...launch, role: "chat" }, limits);
  const embedding = new Residency({ ...launch, role: "embedding" }, limits);
  const counting = new Residency({ ...launch, role: "counting" }, { idleSeconds: 60, mostRequests: 1024 });
  const residencies = [chat, embedding, counting];
  const residencyOf = (model: LocalModel): Residency => (model.kind === "embedding" ? embedding : chat);
  const betweenChatSteps = takingTurns(chat);

  async function* generate(request: ModelRequest, signal?: AbortSignal): AsyncIterable<ModelChunk> {
    const model = await findModel(request.model);
    checkRequest(request, model);
    const abandoned = new AbortController();
    const stop = AbortSignal.any(signal ? [signal, abandoned.signal] : [abandoned.signal]);
    // The answer is pushed, not pulled, so a slow reader never holds a sequence. The context size bounds the buffer.
    const events = new EventEmitter<{ chunk: [ModelChunk]; end: [] }>();
    const chunks = on(events, "chunk", { close: ["end"] });
    const work = chat.use({ model, keepAliveSeconds: request.keep_alive_seconds, signal: stop }, (engine) =>
      engine.call("generate", request, stop, (chunk) => events.emit("chunk", chunk)),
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
    async countTokens(request, signal) {
      const model = await findModel(request.model);
      checkRequest(request, model);
      return counting.use({ model, signal }, (engine) => engine.call("countTokens", request, signal));
    },
    async embed(request, signal) {
      const model = await findModel(request.model);
      const residency = residencyOf(model);
      return residency.use({ model, keepAliveSeconds: request.keep_alive_seconds, signal }, async (engine) => {
        await engine.call("ready", null, signal);
        return embedInSlices(request, (slice) => {
          signal?.throwIfAborted();
          // A slice is not cancelled, so its turn lasts for as long as it computes.
          const work = () => engine.call("embed", slice);
          return residency === chat ? work() : betweenChatSteps(work);
        });
      });
    },
    async load({ model: id, keep_alive_seconds: keepAliveSeconds }, signal) {
      const model = await findModel(id);
      return residencyOf(model).use({ model, keepAliveSeconds, signal }, (engine) =>
        engine.call("ready", null, signal),
      );
    },
    prepare: async () => null,
    configure: async () => defaultEngineConfiguration,
    status: async () => ({
      configuration: defaultEngineConfiguration,
      models: chat.describe(),
      waiting_requests: 0,
      counters: {},
      cache: { bytes: 0, entries: 0 },
      recent_misses: [],
    }),
    clearCache: async () => null,
    resident: async () => [...chat.describe(), ...embedding.describe()],
    unload: ({ model }) => Promise.all(residencies.map((residency) => residency.unload(model))).then(() => null),
    close: async () => void (await Promise.all(residencies.map((residency) => residency.close()))),
  };
}
