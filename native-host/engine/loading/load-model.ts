import { InsufficientMemoryError } from "node-llama-cpp";
import { RoostError, toRoostError } from "../../../contracts/errors.ts";
import { Batcher } from "../decoding/batcher.ts";
import { invalidModel } from "../invalid-model.ts";
import { ChatTemplate } from "../prompt/chat-template.ts";
import { Vocabulary } from "../prompt/vocabulary.ts";
import type { ModelFile, Placement } from "../protocol.ts";
import type { EngineSettings } from "../settings.ts";
import { createContext } from "./context.ts";
import { openDevice } from "./device.ts";

export type LoadedModel = { template: ChatTemplate; vocabulary: Vocabulary; batcher: Batcher; placement: Placement };

export async function loadModel(
  file: ModelFile,
  settings: EngineSettings,
  onOpening: () => void,
): Promise<LoadedModel> {
  // The library throws only "Failed to load model"; the reason is in llama.cpp's log.
  let firstComplaint: string | undefined;
  const llama = await openDevice(settings.threads, (line) => {
    firstComplaint ??= line;
    console.error(line);
  });
  firstComplaint = undefined;
  onOpening();
  try {
    const model = await llama.loadModel({ modelPath: file.path });
    const context = await createContext(model, settings.contextSize);
    if (!context) throw new InsufficientMemoryError();
    const source = model.fileInfo.metadata.tokenizer.chat_template;
    const vocabulary = new Vocabulary(model, source ?? "");
    const placement = {
      device: (model.gpuLayers > 0 && llama.gpu) || "cpu",
      // The library rounds a size up.
      context_size: Math.min(context.contextSize, settings.contextSize ?? model.trainContextSize),
      sequences: context.totalSequences,
      threads: llama.maxThreads,
    };
    return { template: new ChatTemplate(source, vocabulary), vocabulary, batcher: new Batcher(context), placement };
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
