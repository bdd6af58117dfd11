import { join } from "node:path";
import { GGMLFileQuantizationType } from "@huggingface/gguf";
import { z } from "zod";
import { field, writeGguf } from "../gguf/write.ts";
import { readDecoder } from "./decoder.ts";
import { readEncoder } from "./encoder.ts";
import { readJson } from "./json-file.ts";
import { indexTensors } from "./safetensors.ts";

/** The small files that describe a model, of which only the first two must exist. */
export const descriptionFiles = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "generation_config.json",
  "chat_template.jinja",
  "modules.json",
  "1_Pooling/config.json",
];

type Convert = (
  weights: string[],
  target: string,
  onProgress: (written: number, total: number) => void,
) => Promise<void>;

/**
 * Reads a model's description and returns the step that converts its weights to a Q8_0 GGUF. They are two steps so
 * that a model which cannot be imported is refused before its weights are downloaded.
 */
export async function prepareImport(folder: string, name: string): Promise<Convert> {
  const { model_type } = await readJson(join(folder, "config.json"), z.object({ model_type: z.string().optional() }));
  const { architecture, settings, vocabulary, tensors } = await (model_type === "bert" ? readEncoder : readDecoder)(
    folder,
  );
  const metadata = {
    "general.architecture": field.text(architecture),
    "general.type": field.text("model"),
    "general.name": field.text(name),
    "general.file_type": field.count(GGMLFileQuantizationType.Q8_0),
    "general.quantization_version": field.count(2),
    ...Object.fromEntries(Object.entries(settings).map(([key, value]) => [`${architecture}.${key}`, value])),
    ...vocabulary,
  };
  return async (weights, target, onProgress) =>
    writeGguf(target, metadata, tensors(await indexTensors(weights)), onProgress);
}
