/** The engine process. It alone loads node-llama-cpp, so a fault in native code costs one restart and nothing else. */
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { generate } from "./generate.ts";
import { type LoadedModel, loadModel } from "./loading/load-model.ts";
import type { EngineMessage, HostMessage } from "./protocol.ts";

const loaded = Promise.withResolvers<LoadedModel>();
const running = new Map<number, AbortController>();

function send(message: EngineMessage): void {
  process.send?.(message);
}

function describe(thrown: unknown): RoostError {
  const error = toRoostError(thrown);
  if (error.code !== "internal") return error;
  console.error(thrown);
  return new RoostError("engine_failed", `The engine failed: ${error.message}. Try again, and see the log.`);
}

async function load({ model, settings }: Extract<HostMessage, { type: "load" }>): Promise<void> {
  try {
    const result = await loadModel(model, settings, () => send({ type: "opening" }));
    send({ type: "loaded", placement: result.placement });
    loaded.resolve(result);
  } catch (thrown) {
    send({ type: "load_failed", error: describe(thrown).toJSON() });
  }
}

async function answer(id: number, request: ModelRequest): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    await generate(await loaded.promise, request, (chunk) => send({ type: "chunk", id, chunk }), controller.signal);
    send({ type: "done", id });
  } catch (thrown) {
    send({ type: "done", id, error: describe(thrown).toJSON() });
  } finally {
    running.delete(id);
  }
}

process.on("message", (message: HostMessage) => {
  if (message.type === "load") void load(message);
  else if (message.type === "generate") void answer(message.id, message.request);
  else running.get(message.id)?.abort();
});
