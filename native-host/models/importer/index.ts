import { GGMLFileQuantizationType } from "@huggingface/gguf";
import { field, writeGguf } from "../gguf/write.ts";
import { hyperparameters, ropeTensors } from "./hyperparameters.ts";
import { readModelConfig } from "./model-config.ts";
import { indexTensors } from "./safetensors.ts";
import { convertTensors } from "./tensors.ts";
import { readVocabulary } from "./vocabulary.ts";

/** The small files that describe a model, of which only the first two must exist. */
export const descriptionFiles = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "generation_config.json",
  "chat_template.jinja",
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
  const config = await readModelConfig(folder);
  const metadata = {
    "general.architecture": field.text(config.architecture),
    "general.type": field.text("model"),
    "general.name": field.text(name),
    "general.file_type": field.count(GGMLFileQuantizationType.Q8_0),
    "general.quantization_version": field.count(2),
    ...hyperparameters(config),
    ...(await readVocabulary(folder, config)),
  };
  return async (weights, target, onProgress) => {
    const tensors = [...ropeTensors(config), ...convertTensors(config, await indexTensors(weights))];
    await writeGguf(target, metadata, tensors, onProgress);
  };
}
