import { open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { RoostError } from "../../../contracts/errors.ts";
import { Catalog, deleteEntry } from "../catalog/index.ts";
import type { ModelFacts } from "../catalog/inspections.ts";
import { type Receipt, receiptFile } from "../catalog/scan.ts";
import { inspectGguf } from "../gguf/inspect.ts";
import { freeId } from "../names.ts";
import { parseSource, type Source } from "../source.ts";
import { gather } from "./gather.ts";
import { type Plan, planPull } from "./plan.ts";
import { type Progress, throttle } from "./progress.ts";
import { digest, lock, stagingFolder } from "./staging.ts";

type Pull = { source: string; folder: string; env: NodeJS.ProcessEnv; onProgress(progress: Progress): void };

/** Brings a model into the folder and returns its id. It appears there whole, by one rename, or not at all. */
export async function pullModel({ source: typed, folder, env, onProgress }: Pull): Promise<string> {
  const source = parseSource(typed, env);
  const plan = await planPull(source, env);
  const files = [...plan.weights, ...plan.description];
  const origin = originOf(source, plan);
  const fingerprint = files.every(({ version }) => version)
    ? digest(files.map(({ path, size, version }) => [path, size, version]).sort())
    : undefined;

  await using _pulling = await lock(folder, origin).catch((error: NodeJS.ErrnoException) => {
    if (!["EACCES", "EROFS", "EPERM", "ENOTDIR", "EEXIST"].includes(error.code ?? "")) throw error;
    throw new RoostError(
      "invalid_request",
      `Roost cannot write to ${folder} (${error.code}). Set ROOST_MODELS_DIR to a folder that it can.`,
    );
  });
  const catalog = new Catalog(folder, inspectGguf);
  const present = (await catalog.entries()).find(
    (entry) =>
      "facts" in entry &&
      (entry.parts[0] === files[0]?.location ||
        (fingerprint && entry.receipt?.origin === origin && entry.receipt.fingerprint === fingerprint)),
  );
  if (present) return present.id;
  if (source.kind === "path" && plan.format === "gguf") await requireSound(files.map(({ location }) => location));

  const staging = await stagingFolder(folder, origin, fingerprint);
  const discard = (): Promise<void> => rm(staging, { recursive: true, force: true });
  try {
    const parts = await gather(plan, { name: source.name, staging, env, report: throttle(onProgress) });
    const id = await install(parts, { name: source.name, source: source.label, origin, fingerprint }, folder, catalog);
    await discard();
    return id;
  } catch (error) {
    // What was downloaded is kept for the next pull, unless it is of no use. A copy is quick to make again.
    if (source.kind === "path" || (error instanceof RoostError && error.code === "model_invalid")) await discard();
    throw error;
  }
}

function originOf(source: Source, { weights }: Plan): string {
  const first = weights[0]?.path;
  if (source.kind === "hub") return digest([source.repository.toLowerCase(), source.revision, source.name, first]);
  return digest([source.label, first]);
}

async function requireSound(parts: string[]): Promise<ModelFacts> {
  const inspection = await inspectGguf(parts);
  if ("facts" in inspection) return inspection.facts;
  throw new RoostError(
    "model_invalid",
    `${inspection.problem}. Nothing was added. Check the source, or choose another model.`,
  );
}

async function install(
  parts: string[],
  pulled: Omit<Receipt, "id">,
  folder: string,
  catalog: Catalog,
): Promise<string> {
  const { quantization } = await requireSound(parts);
  await using _naming = await lock(folder, "ids");
  const entries = await catalog.entries();
  const outdated = entries.filter(({ receipt }) => receipt?.origin === pulled.origin);
  const id = outdated[0]?.id ?? freeId(pulled.name, quantization, new Set(entries.map(({ id }) => id)));

  const gathered = dirname(parts[0] as string);
  await writeFile(join(gathered, receiptFile), JSON.stringify({ id, ...pulled } satisfies Receipt, null, 2));
  for (const name of await readdir(gathered)) {
    await using file = await open(join(gathered, name));
    await file.sync();
  }
  await rename(
    gathered,
    join(folder, `${id.replace(/^\.|[^\w.-]/g, "_")}-${digest([pulled, Date.now()]).slice(0, 6)}`),
  );
  for (const entry of outdated) await deleteEntry(entry);
  // Reading its header now spares the first request the wait.
  await catalog.entries();
  return id;
}
