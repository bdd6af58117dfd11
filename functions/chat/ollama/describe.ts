/** A model in Ollama's terms. A remote one has no file, so its facts are blank. */
import type { OllamaTag } from "../../../contracts/chat/ollama-models.ts";
import type { LocalModel } from "../../../contracts/local-models.ts";
import type { ListedModel } from "../../../contracts/models.ts";
import { digest } from "../../../core/ids.ts";

function parameterSize(count: number): string {
  return count >= 1e9 ? `${(count / 1e9).toFixed(1)}B` : `${Math.round(count / 1e6)}M`;
}

export async function toTag({ id, created, owned_by }: ListedModel, file: LocalModel | undefined): Promise<OllamaTag> {
  const modified_at = file?.modified_at ?? new Date(created * 1000).toISOString();
  const family = file?.architecture ?? owned_by;
  return {
    name: id,
    model: id,
    modified_at,
    size: file?.size_bytes ?? 0,
    digest: await digest(`${id} ${modified_at} ${file?.size_bytes}`),
    details: {
      parent_model: "",
      format: file ? "gguf" : "",
      family,
      families: [family],
      parameter_size: file ? parameterSize(file.parameters) : "",
      quantization_level: file?.quantization ?? "",
    },
  };
}

export function modelInfo(
  { id, owned_by, context_length }: ListedModel,
  file: LocalModel | undefined,
): Record<string, unknown> {
  const architecture = file?.architecture ?? owned_by;
  return {
    "general.architecture": architecture,
    "general.basename": id,
    "general.parameter_count": file?.parameters,
    [`${architecture}.context_length`]: context_length,
  };
}

/** Every local model that writes text can call tools, in its own syntax or the generic one. */
export function capabilities(file: LocalModel | undefined): string[] {
  if (file?.kind === "embedding") return ["embedding"];
  return ["completion", "tools", ...(file?.reasons ? ["thinking"] : [])];
}
