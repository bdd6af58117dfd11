import { mkdtempDisposable, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RoostError } from "../../../contracts/errors.ts";
import type { HubRepository, HubVariant } from "../../../contracts/local-models.ts";
import { prepareImport } from "../importer/index.ts";
import { editionSearch } from "../names.ts";
import { convertedShare, totalSize, transferAll } from "../pull/gather.ts";
import { listHub, type SourceFile } from "../pull/listing.ts";
import { choose, ggufVariants } from "../pull/plan.ts";
import { fitOf } from "../recommendations.ts";
import { encodePath } from "../source.ts";

type Offer = Omit<HubVariant, "fit">;

/** All that can be pulled from a repository. */
export async function listVariants(
  { repository, memory }: { repository: string; memory: number },
  env: NodeJS.ProcessEnv,
): Promise<HubRepository> {
  const files = await listHub({ kind: "hub", repository, revision: "main" }, env);
  const about = { repository, memory_bytes: memory };
  try {
    const ready = ggufOffers(repository, files);
    const offers = ready.length > 0 ? ready : [await importOffer(repository, files, env)];
    const variants = offers.map((offer) => ({ ...offer, fit: fitOf(offer.size_bytes, memory) }));
    return { ...about, variants: variants.sort((a, b) => a.size_bytes - b.size_bytes) };
  } catch (error) {
    if (!(error instanceof RoostError && error.code === "model_invalid")) throw error;
    return { ...about, variants: [], problem: error.message, gguf_search: editionSearch(repository) };
  }
}

function ggufOffers(repository: string, files: SourceFile[]): Offer[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const named = new Set<string>();
  return ggufVariants(files).flatMap(({ parts, first, quantization }, index) => {
    const label = quantization && !named.has(quantization) ? quantization : undefined;
    if (label) named.add(label);
    const present = parts.flatMap((part) => byPath.get(part) ?? []);
    if (present.length < parts.length) return [];
    const page = `hf.co/${repository}/blob/main/${encodePath(first)}`;
    const size = totalSize(present);
    return {
      source: label ? `${repository}:${label}` : page,
      name: label ?? first,
      size_bytes: size,
      download_bytes: size,
      preferred: index === 0,
    };
  });
}

/** Only the importer knows whether it will take a model, and it needs just the small files to say. */
async function importOffer(repository: string, files: SourceFile[], env: NodeJS.ProcessEnv): Promise<Offer> {
  const { weights, description } = choose(files, repository);
  await using scratch = await mkdtempDisposable(join(tmpdir(), "roost-variants-"));
  await transferAll(description, ({ path }) => join(scratch.path, path), { env, report() {} });
  await prepareImport(scratch.path, repository);
  const singlePrecision = /dtype":\s*"float32"/.test(await readFile(join(scratch.path, "config.json"), "utf8"));
  const download = totalSize(weights);
  const size = Math.round((download * convertedShare) / (singlePrecision ? 2 : 1));
  return {
    source: repository,
    name: "Q8_0, converted from safetensors",
    size_bytes: size,
    download_bytes: download,
    preferred: true,
  };
}
