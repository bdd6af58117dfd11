import { statSync } from "node:fs";
import type { LlamaContext } from "node-llama-cpp";
import manifest from "#package.json" with { type: "json" };

/** All that decides what a saved state's bytes mean. The context's size does not. */
export function compatibilityOf(context: LlamaContext, modelPath: string): unknown {
  const { model, totalSequences, flashAttention, kvCacheKeyType, kvCacheValueType } = context;
  const { size, mtimeMs, ino } = statSync(modelPath);
  return {
    file: [modelPath, size, mtimeMs, ino],
    engine: [manifest.dependencies["node-llama-cpp"], model.llama.llamaCppRelease],
    device: [process.arch, model.llama.gpu, model.gpuLayers],
    layout: [totalSequences, flashAttention, kvCacheKeyType, kvCacheValueType],
  };
}
