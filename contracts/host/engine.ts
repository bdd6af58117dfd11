import { z } from "zod";
import { embeddingRequest, embeddings, modelChunk, modelRequest, tokenCount } from "../model-port.ts";
import { residentModel } from "../system.ts";
import type { Capability } from "./method.ts";

export const engineMethods = {
  generate: { input: modelRequest, chunk: modelChunk },
  countTokens: { input: modelRequest, output: tokenCount },
  embed: { input: embeddingRequest, output: embeddings },
  /** Resolves once the model is resident. */
  load: { input: modelRequest.pick({ model: true, keep_alive_seconds: true }), output: z.null() },
  resident: { input: z.object({}), output: z.array(residentModel) },
  unload: { input: z.object({ model: z.string() }), output: z.null() },
};
export type EngineCapability = Capability<typeof engineMethods>;
