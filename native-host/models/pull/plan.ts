import { basename } from "node:path";
import { parseGGUFQuantLabel } from "@huggingface/gguf";
import { RoostError } from "../../../contracts/errors.ts";
import { descriptionFiles } from "../importer/index.ts";
import { groupModels, isGguf, isWeights } from "../names.ts";
import type { Source } from "../source.ts";
import { listHub, listLocal, listUrl, type SourceFile } from "./listing.ts";

/** Four bits with K-quant mixing lose little for their size. After them come larger ones, then smaller, then raw. */
const preferredQuantizations = (
  "Q4_K_M Q4_K_XL Q4_K_S Q4_K MXFP4 MXFP4_MOE IQ4_XS IQ4_NL Q4_0 Q5_K_M Q5_K_S Q5_0 Q4_1 Q5_1 Q6_K Q8_0 " +
  "Q3_K_L Q3_K_M IQ3_M Q3_K_S F16 BF16 Q2_K"
).split(" ");

/** The files to get: a GGUF's parts, or safetensors weights with the files that describe them. */
export type Plan = { format: "gguf" | "safetensors"; weights: SourceFile[]; description: SourceFile[] };

export async function planPull(source: Source, env: NodeJS.ProcessEnv): Promise<Plan> {
  if (source.kind === "hub") {
    const files = await listHub(source, env);
    const { path, quantization, label } = source;
    if (path && isGguf(path)) {
      return ggufPlan(groupModels([path])[0] ?? [path], files, label);
    }
    const folder = path && files.some((file) => file.path.startsWith(`${path}/`)) ? `${path}/` : "";
    const inside = files.filter((file) => file.path.startsWith(folder));
    return choose(
      inside.map((file) => ({ ...file, path: file.path.slice(folder.length) })),
      label,
      quantization,
    );
  }
  if (source.label.endsWith(".safetensors")) {
    throw new RoostError(
      "invalid_request",
      "Safetensors need their config and tokenizer. Pull the whole folder or repository.",
    );
  }
  if (source.kind === "url") return { format: "gguf", weights: await listUrl(source.url, env), description: [] };
  const { files, isFolder } = await listLocal(source.path);
  return isFolder ? choose(files, source.label) : { format: "gguf", weights: files, description: [] };
}

type Variant = { parts: string[]; first: string; quantization?: string };

/** The GGUF models among some files, in order of preference. */
export function ggufVariants(files: SourceFile[]): Variant[] {
  return groupModels(files.map(({ path }) => path))
    .map((parts) => ({ parts, first: parts[0] as string, quantization: quantizationOf(parts[0] as string) }))
    .sort((a, b) => rank(a.quantization) - rank(b.quantization) || a.first.length - b.first.length);
}

export function choose(files: SourceFile[], label: string, asked?: string): Plan {
  const variants = ggufVariants(files);
  const wanted = asked?.toUpperCase();
  const chosen = wanted
    ? (variants.find(({ quantization }) => quantization === wanted) ??
      variants.find(({ quantization }) => quantization === `UD-${wanted}`) ??
      variants.find(({ first }) => basename(first).toUpperCase() === wanted))
    : variants[0];
  if (chosen) return ggufPlan(chosen.parts, files, label);

  const weights = files.filter(({ path }) => isWeights(path));
  if (weights.length > 0 && (!wanted || wanted === "Q8_0")) {
    return { format: "safetensors", weights, description: files.filter(({ path }) => descriptionFiles.includes(path)) };
  }
  const offered = new Set(variants.map(({ quantization, first }) => quantization ?? basename(first)));
  if (weights.length > 0) offered.add("Q8_0");
  if (offered.size > 0) {
    throw new RoostError("model_not_found", `There is no ${label}. Choose one of: ${[...offered].join(", ")}.`);
  }
  throw new RoostError(
    "model_invalid",
    `${label} has no GGUF model and no model.safetensors. Pull a GGUF version instead; \`roost search\` finds them.`,
  );
}

function quantizationOf(path: string): string | undefined {
  return parseGGUFQuantLabel(path.replace(/fp(16|32)/gi, "F$1"));
}

function rank(quantization = ""): number {
  const index = preferredQuantizations.indexOf(quantization.replace(/^UD-/, ""));
  return index === -1 ? preferredQuantizations.length : index;
}

function ggufPlan(parts: string[], files: SourceFile[], label: string): Plan {
  const weights = parts.map((part) => {
    const file = files.find(({ path }) => path === part);
    if (!file)
      throw new RoostError("model_not_found", `${label} lacks the file ${part}. Choose another file or quantization.`);
    return file;
  });
  return { format: "gguf", weights, description: [] };
}
