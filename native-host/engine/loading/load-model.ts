import { InsufficientMemoryError, type Llama } from "node-llama-cpp";
import { RoostError, toRoostError } from "../../../contracts/errors.ts";
import { formatBytes } from "../../../contracts/local-models.ts";
import { invalidModel } from "../invalid-model.ts";
import type { EngineMessage, Load } from "../protocol.ts";
import { roomBeside } from "../residency/memory.ts";
import { type Service, services } from "../services.ts";
import { openDevice } from "./device.ts";

export async function loadModel(order: Load, send: (message: EngineMessage) => void): Promise<Service> {
  const { model: file, role, settings } = order;
  // The library throws only "Failed to load model"; the reason is in llama.cpp's log.
  let firstComplaint: string | undefined;
  const llama = await openDevice(settings.threads, (line) => {
    firstComplaint ??= line;
    console.error(line);
  });
  firstComplaint = undefined;
  if (role !== "counting") await checkRoom(file, llama);
  send({ type: "opening" });
  try {
    const model = await llama.loadModel({ modelPath: file.path, vocabOnly: role === "counting" });
    return await services[role](model, order, (report) => send({ type: "report", report }));
  } catch (error) {
    if (!(error instanceof InsufficientMemoryError)) {
      throw invalidModel(file, firstComplaint ?? toRoostError(error).message);
    }
    throw new RoostError(
      "unavailable",
      `${file.id} does not fit in this machine's free memory. Close other programs, set a lower ` +
        "ROOST_CONTEXT_SIZE, or pick a smaller model.",
    );
  }
}

/** Mapped weights load whatever their size, and the machine then swaps or kills a program. */
async function checkRoom({ id, size_bytes }: Load["model"], llama: Llama): Promise<void> {
  const { free, unifiedSize } = await llama.getVramState();
  const room = Math.max(0, roomBeside([])) + (unifiedSize > 0 ? 0 : free);
  if (size_bytes <= room) return;
  throw new RoostError(
    "unavailable",
    `${id} needs ${formatBytes(size_bytes)} of memory and there is room for ${formatBytes(room)}. Close other ` +
      "programs, or pick a smaller model or quantization.",
  );
}
