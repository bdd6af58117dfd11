import { InsufficientMemoryError } from "node-llama-cpp";
import { RoostError, toRoostError } from "../../../contracts/errors.ts";
import { invalidModel } from "../invalid-model.ts";
import type { ModelFile, Role } from "../protocol.ts";
import { type Service, services } from "../services.ts";
import type { EngineSettings } from "../settings.ts";
import { openDevice } from "./device.ts";

export async function loadModel(
  file: ModelFile,
  role: Role,
  settings: EngineSettings,
  onOpening: () => void,
): Promise<Service> {
  // The library throws only "Failed to load model"; the reason is in llama.cpp's log.
  let firstComplaint: string | undefined;
  const llama = await openDevice(settings.threads, (line) => {
    firstComplaint ??= line;
    console.error(line);
  });
  firstComplaint = undefined;
  onOpening();
  try {
    const model = await llama.loadModel({ modelPath: file.path, vocabOnly: role === "counting" });
    return await services[role](model, settings);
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
