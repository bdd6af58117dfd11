import { mkdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { prepareImport } from "../importer/index.ts";
import { isGguf } from "../names.ts";
import type { SourceFile } from "./listing.ts";
import type { Plan } from "./plan.ts";
import type { Report } from "./progress.ts";
import { requireSpace } from "./staging.ts";
import { isRemote, transfer } from "./transfer.ts";

/** Q8_0 takes 8.5 bits for each 16 of half precision; the rest allows for the vocabulary. */
export const convertedShare = 0.56;

type Context = { name: string; staging: string; env: NodeJS.ProcessEnv; report: Report };

export const totalSize = (files: SourceFile[]): number => files.reduce((sum, { size }) => sum + (size ?? 0), 0);

/** Downloads, copies or converts until a GGUF's parts lie in a folder of their own, and returns their paths. */
export async function gather({ format, weights, description }: Plan, context: Context): Promise<string[]> {
  const { name, staging, report } = context;
  const output = join(staging, "model");
  await mkdir(output, { recursive: true });
  if (format === "gguf") {
    await requireSpace(staging, totalSize(weights));
    // The catalog only sees files that are named like models.
    const nameOf = ({ path }: SourceFile): string =>
      isGguf(path) ? basename(path).replace(/^\./, "") : `${name.replace(/^\./, "")}.gguf`;
    return transferAll(weights, (file) => join(output, nameOf(file)), context);
  }

  const remote = weights.some(isRemote);
  const staged = (file: SourceFile): string => join(staging, file.path);
  if (remote) await transferAll(description, staged, { ...context, report: () => {} });
  const convert = await prepareImport(remote ? staging : dirname((weights[0] as SourceFile).location), name);
  await requireSpace(staging, totalSize(weights) * (convertedShare + Number(remote)));
  const inputs = remote ? await transferAll(weights, staged, context) : weights.map(({ location }) => location);
  const target = join(output, `${name.replace(/^\./, "")}-q8_0.gguf`);
  await convert(inputs, target, (written, total) => report("converting", written, total));
  return [target];
}

export async function transferAll(
  files: SourceFile[],
  targetOf: (file: SourceFile) => string,
  { env, report }: Pick<Context, "env" | "report">,
): Promise<string[]> {
  const total = files.every(({ size }) => size !== undefined) ? totalSize(files) : undefined;
  for (const [index, file] of files.entries()) {
    const before = totalSize(files.slice(0, index));
    await mkdir(dirname(targetOf(file)), { recursive: true });
    await transfer(file, targetOf(file), { env, onBytes: (state, bytes) => report(state, before + bytes, total) });
  }
  return files.map(targetOf);
}
