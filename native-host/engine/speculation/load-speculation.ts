import { statSync } from "node:fs";
import { basename } from "node:path";
import type { LlamaContext } from "node-llama-cpp";
import { toRoostError } from "../../../contracts/errors.ts";
import { internalsOf } from "../decoding/library-internals.ts";
import { type ContextOptions, createContext } from "../loading/context.ts";
import { roomBeside } from "../residency/memory.ts";
import type { EngineSettings } from "../settings.ts";
import { DraftModel } from "./draft-model.ts";
import { Speculation } from "./speculator.ts";

/** A draft model that cannot be used costs a warning and not the answer, since one setting serves every model. */
export async function loadSpeculation(
  context: LlamaContext,
  { speculates, draftModelPath, ...options }: EngineSettings & ContextOptions,
): Promise<Speculation | undefined> {
  const { fileInsights, gpuLayers } = context.model;
  // Recurrent state cannot be taken back past a wrong guess.
  if (speculates === false || fileInsights.isRecurrent || fileInsights.isHybrid) return undefined;
  if (!draftModelPath) return new Speculation(gpuLayers > 0);
  try {
    return new Speculation(gpuLayers > 0, await loadDraftModel(context, draftModelPath, options));
  } catch (error) {
    const speculation = new Speculation(gpuLayers > 0);
    speculation.warnings.push(
      `draft_model: ${basename(draftModelPath)} is not used, because ${toRoostError(error).message}. ` +
        "Pick a smaller model of this one's family, or none.",
    );
    return speculation;
  }
}

async function loadDraftModel(target: LlamaContext, modelPath: string, options: ContextOptions): Promise<DraftModel> {
  if (statSync(modelPath).size > roomBeside([target.model.size])) throw new Error("it does not fit in memory");
  const model = await target.model.llama.loadModel({ modelPath });
  try {
    if (model.fileInsights.isRecurrent || model.fileInsights.isHybrid) throw new Error("it is recurrent");
    if (model.size >= target.model.size) throw new Error("it is no smaller than this model");
    const context = await createContext(model, { ...options, contextSize: target.contextSize, mostSequences: 1 });
    if (!context) throw new Error("it does not fit in memory");
    try {
      internalsOf(target)._ctx.ensureDraftContextIsCompatibleForSpeculative(internalsOf(context)._ctx);
    } catch {
      throw new Error("its vocabulary is not this model's");
    }
    const sizes = [model, target.model].map(({ fileInfo }) => fileInfo.metadata.tokenizer.ggml.tokens.length);
    return new DraftModel(context.getSequence(), Math.min(...sizes));
  } catch (error) {
    await model.dispose();
    throw error;
  }
}
