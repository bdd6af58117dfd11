import { formatBytes, formatParameters, type LocalModel, programNames } from "../../contracts/local-models.ts";
import { columns } from "../output.ts";

function goodFor({ kind, advice, calls_tools, reasons }: LocalModel): string {
  if (kind === "embedding") return "embeddings";
  if (kind === "completion") return "text completion";
  if (advice) return "chat (too small for agents)";
  return ["chat", calls_tools && "tools", reasons && "reasoning"].filter(Boolean).join(", ");
}

function foundIn({ found_in, aliases }: LocalModel): string {
  return found_in ? programNames[found_in] + (aliases ? ` as ${aliases.join(", ")}` : "") : "";
}

export function modelTable(models: LocalModel[]): string {
  return columns([
    ["ID", "PARAMETERS", "QUANTIZATION", "SIZE", "GOOD FOR", models.some(({ found_in }) => found_in) ? "FOUND IN" : ""],
    ...models.map((model) => [
      model.id,
      formatParameters(model.parameters),
      model.quantization,
      formatBytes(model.size_bytes),
      goodFor(model),
      foundIn(model),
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
    model.found_in ? ["Found in", foundIn(model)] : ["Source", model.source ?? "placed in the models folder"],
    ["File", model.path],
  ]);
  return model.advice ? `${details}\n\n${model.advice}` : details;
}

export function readyNotice({ id, size_bytes, advice, found_in }: LocalModel): string {
  const place = found_in ? `, found in ${programNames[found_in]}` : "";
  return `${id} (${formatBytes(size_bytes)}${place}) is ready.${advice ? `\n${advice}` : ""}`;
}
