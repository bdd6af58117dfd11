import { shellQuote } from "../../client/shell-quote.ts";
import {
  type FoundModels,
  fitLabels,
  formatBytes,
  formatParameters,
  type HubModel,
  type HubRepository,
  programNames,
  type SkippedFind,
} from "../../contracts/local-models.ts";
import { columns } from "../output.ts";
import { modelTable } from "./describe.ts";

const searchFor = (words: string): string => `Find its GGUF edition: roost search ${shellQuote(words)}`;

export function searchTable(models: HubModel[]): string {
  if (models.length === 0) return "No GGUF repository has that in its name. Try fewer words.";
  const rows = models.map(({ repository, parameters, downloads, gated }) => [
    repository,
    parameters ? formatParameters(parameters) : "",
    downloads.toLocaleString("en-US"),
    gated ? "needs HF_TOKEN" : "",
  ]);
  return `${columns([["REPOSITORY", "PARAMETERS", "DOWNLOADS", ""], ...rows])}\n\nSee its sizes with \`roost search ORG/REPO\`.`;
}

export function variantTable({ variants, memory_bytes, problem, gguf_search = "" }: HubRepository): string {
  if (problem) return `${problem}\n${searchFor(gguf_search)}`;
  const rows = variants.map(({ source, size_bytes, fit, preferred }) => [
    source,
    formatBytes(size_bytes),
    fitLabels[fit],
    preferred ? "default" : "",
  ]);
  return `${columns([["SOURCE", "SIZE", `IN ${formatBytes(memory_bytes)} OF MEMORY`, ""], ...rows])}\n\nGet one with \`roost pull SOURCE\`.`;
}

function explain({ program, name, message, import_source, gguf_search }: SkippedFind): string {
  const step = import_source
    ? `Import it: roost pull ${shellQuote(import_source)}`
    : gguf_search && searchFor(gguf_search);
  return [`  ${name} (${programNames[program]})`, message, step].filter(Boolean).join("\n    ");
}

export function foundReport({ folders, models, skipped }: FoundModels): string {
  if (folders.length === 0)
    return "Roost looks in no other program's folders, since ROOST_FIND_MODELS is off or HOME is not set.";
  const sections = [
    models.length > 0 ? modelTable(models) : "No model of another program is ready to use.",
    skipped.length > 0 && `Skipped:\n${skipped.map(explain).join("\n")}`,
    `Looked in:\n${columns(folders.map(({ program, path }) => [`  ${programNames[program]}`, path]))}`,
  ];
  return sections.filter(Boolean).join("\n\n");
}
