import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { z } from "zod";
import { groupModels } from "../names.ts";

/** Deep enough for the publisher/repository/quantization layout of other model managers. */
const deepestFolder = 3;

export const receiptFile = "roost.json";

/** What a pull leaves beside a model's files, in a folder of their own. */
const receipt = z.object({
  id: z.string(),
  name: z.string(),
  source: z.string(),
  origin: z.string().describe("The same for every spelling of one source"),
  fingerprint: z.string().optional().describe("Changes when the source's files do"),
});
export type Receipt = z.infer<typeof receipt>;

export type ModelFiles = { fileName: string; parts: string[]; stamp: string; modified: Date; receipt?: Receipt };

/** Finds the models under a folder without opening them. */
export async function scanModels(root: string, folder = root, depth = 0): Promise<ModelFiles[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const visible = entries.filter(({ name }) => !name.startsWith("."));
  const groups = groupModels(visible.filter((entry) => !entry.isDirectory()).map(({ name }) => name));
  const pulled = depth === 1 && groups.length === 1 ? await readReceipt(folder) : undefined;
  const here = groups.map(async (names) => ({
    ...(await describeFiles(
      names.map((name) => join(folder, name)),
      root,
    )),
    receipt: pulled,
  }));
  const below = visible
    .filter((entry) => depth < deepestFolder && !entry.isFile())
    .map(({ name }) => scanModels(root, join(folder, name), depth + 1));
  return (await Promise.all([...here, ...below])).flat();
}

export async function describeFiles(parts: string[], root: string): Promise<ModelFiles> {
  const first = parts[0] as string;
  const stats = await Promise.all(parts.map((part) => stat(part).catch(() => undefined)));
  const stamp = [relative(root, first), ...stats.map((at) => `${at?.size}:${at?.mtimeMs}:${at?.mode}`)].join("|");
  return { fileName: basename(first), parts, stamp, modified: stats[0]?.mtime ?? new Date(0) };
}

function readReceipt(folder: string): Promise<Receipt | undefined> {
  return readFile(join(folder, receiptFile), "utf8")
    .then((text) => receipt.parse(JSON.parse(text)))
    .catch(() => undefined);
}
