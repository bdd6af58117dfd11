import { basename, join } from "node:path";
import { z } from "zod";
import { readModelConfig } from "../importer/model-config.ts";
import { editionSearch, groupModels, isGguf, isWeights, modelName } from "../names.ts";
import { type Contents, readIfSound, type Skip } from "./store.ts";

type Copy = { repository: string; folder: string; files: string[] };
type Verdict = Omit<Skip, "name" | "path">;

const config = z.object({ model_type: z.string().optional(), quantization: z.unknown().optional() });

export const unfinished = { reason: "incomplete", message: "Its download has not finished." } as const;

/** A local copy of some files of a Hugging Face repository. */
export function readRepository(copy: Copy): Contents {
  const { repository, folder, files } = copy;
  const candidates = groupModels(files).map((parts) => ({
    label: `${repository}/${parts[0]}`,
    name: modelName(basename(repository)),
    parts: parts.map((part) => join(folder, part)),
    source: repository,
  }));
  async function skipped(): Promise<Skip[]> {
    const skips = files.flatMap((file): Skip[] => {
      const verdict = explainFile(file);
      return verdict ? [{ name: `${repository}/${file}`, path: join(folder, file), ...verdict }] : [];
    });
    const verdict = files.some(isGguf) ? undefined : await explainWeights(copy);
    return verdict ? [{ name: repository, path: folder, ...verdict }, ...skips] : skips;
  }
  return { candidates, skipped };
}

function explainFile(file: string): Verdict | undefined {
  if (/\.(gguf|safetensors)\.part$/i.test(file)) return unfinished;
  if (/mmproj[^/]*\.gguf$/i.test(file))
    return { reason: "projector", message: "It is a vision projector, not a language model." };
  return undefined;
}

async function explainWeights({ repository, folder, files }: Copy): Promise<Verdict | undefined> {
  if (files.includes("adapter_config.json"))
    return { reason: "adapter", message: "It is a LoRA adapter, not a whole model." };
  // A tokenizer or a config that was fetched alone is no model.
  if (!files.some((file) => /\.(safetensors|bin|onnx|pth?|npz)$/.test(file))) return undefined;
  const gguf_search = editionSearch(repository);
  const declared = await readIfSound(join(folder, "config.json"), config);
  if (declared?.quantization || /(^|[-_/])mlx([-_/]|$)/i.test(repository)) {
    return { reason: "mlx", message: "It is in Apple's MLX format, and Roost runs GGUF.", gguf_search };
  }
  const weights = files.filter(isWeights);
  if (weights.length < Number(/-of-(\d+)/.exec(weights[0] ?? "")?.[1])) return unfinished;
  const converts =
    declared?.model_type === "bert"
      ? files.includes("1_Pooling/config.json")
      : await readModelConfig(folder).then(Boolean, () => false);
  if (converts && weights.length > 0 && files.includes("tokenizer.json")) {
    return {
      reason: "safetensors",
      message: "It is in safetensors, of which Roost can convert a copy.",
      import_source: folder,
    };
  }
  const kind = declared?.model_type ? ` (${declared.model_type})` : "";
  return { reason: "unusable", message: `It is not a GGUF, nor a model that Roost can convert${kind}.` };
}
