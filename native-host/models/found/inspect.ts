import { basename } from "node:path";
import type { Inspection } from "../catalog/inspections.ts";
import { inspectGguf } from "../gguf/inspect.ts";

/** Nobody chose these files for Roost, and one may become the default, so the engine must also know its architecture. */
export async function inspectFound(parts: string[]): Promise<Inspection> {
  const inspection = await inspectGguf(parts);
  if ("problem" in inspection) return inspection;
  const { architecture } = inspection.facts;
  const modelPath = parts[0] as string;
  const library = await import("node-llama-cpp");
  // Its types call this a const enum, which could not be listed, but it ships as an object.
  const listed: object = Reflect.get(library as object, "GgufArchitectureType");
  if (Object.values(listed).includes(architecture)) return inspection;
  // The library's list trails llama.cpp's, so that has the last word.
  const llama = await library.getLlama({ gpu: false, build: "never", logLevel: library.LlamaLogLevel.disabled });
  return llama.loadModel({ modelPath, vocabOnly: true }).then(
    () => inspection,
    () => ({
      reason: "architecture",
      problem: `${basename(modelPath)} has the architecture ${architecture}, which the engine does not know`,
    }),
  );
}
