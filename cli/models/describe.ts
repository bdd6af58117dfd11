import { formatBytes, type LocalModel } from "../../contracts/local-models.ts";
import { columns } from "../output.ts";

function formatParameters(count: number): string {
  return count >= 1e9 ? `${(count / 1e9).toFixed(1)}B` : `${Math.round(count / 1e6)}M`;
}

function goodFor({ kind, advice, calls_tools }: LocalModel): string {
  if (kind === "embedding") return "embeddings";
  if (kind === "completion") return "text completion";
  if (advice) return "chat (too small for agents)";
  return calls_tools ? "chat, tools" : "chat";
}

export function modelTable(models: LocalModel[]): string {
  return columns([
    ["ID", "PARAMETERS", "QUANTIZATION", "SIZE", "GOOD FOR"],
    ...models.map((model) => [
      model.id,
      formatParameters(model.parameters),
      model.quantization,
      formatBytes(model.size_bytes),
      goodFor(model),
    ]),
  ]);
}

export function modelDetails(model: LocalModel): string {
  const details = columns([
    ["Id", model.id],
    ["Good for", goodFor(model)],
    ["Architecture", model.architecture],
    ["Parameters", formatParameters(model.parameters)],
    ["Quantization", model.quantization],
    ["Context", `${model.context_length.toLocaleString("en-US")} tokens`],
    ["Size", formatBytes(model.size_bytes)],
    ["Source", model.source ?? "placed in the models folder"],
    ["File", model.path],
  ]);
  return model.advice ? `${details}\n\n${model.advice}` : details;
}

export function readyNotice({ id, size_bytes, advice }: LocalModel): string {
  return `${id} (${formatBytes(size_bytes)}) is ready.${advice ? `\n${advice}` : ""}`;
}
