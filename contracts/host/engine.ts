import { z } from "zod";
import { modelChunk, modelRequest } from "../model-port.ts";
import { residentModel } from "../system.ts";
import type { Capability } from "./method.ts";

export const engineMethods = {
  generate: { input: modelRequest, chunk: modelChunk },
  resident: { input: z.object({}), output: z.array(residentModel) },
  unload: { input: z.object({ model: z.string() }), output: z.null() },
};
export type EngineCapability = Capability<typeof engineMethods>;
