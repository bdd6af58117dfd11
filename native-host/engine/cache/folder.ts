/** The cache's folder, as the host and every engine process see it. The files are the only index they share. */
import { createHash } from "node:crypto";
import { globSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

export type CacheSettings = { folder: string; bytes: number };

/** Every load reads each of its model's states' tokens. */
const mostStates = 1024;

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** Begins the name of each of a model's files. */
export const modelPrefix = (id: string): string => `${digest(id)}.`;

/** Stands in a file's name for a request's `cache.key`. */
export const chatTag = (key = ""): string => digest(`chat ${key}`);

export function findFiles(folder: string, pattern: string): string[] {
  return globSync(pattern, { cwd: folder }).map((name) => join(folder, name));
}

/** The most recently used first. */
function listStates(folder: string): { path: string; size: number }[] {
  return findFiles(folder, "*.state")
    .flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, size: stats.size, used: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.used - a.used);
}

export function measureCache(folder: string): { bytes: number; entries: number } {
  const states = listStates(folder);
  return { bytes: states.reduce((sum, { size }) => sum + size, 0), entries: states.length };
}

/** Deletes the states unused for longest until the rest fit, and returns their paths. */
export function trimCache({ folder, bytes }: CacheSettings): string[] {
  let total = 0;
  const surplus = listStates(folder).filter(({ size }, index) => {
    total += size;
    return total > bytes || index >= mostStates;
  });
  for (const { path } of surplus) rmSync(path, { force: true });
  return surplus.map(({ path }) => path);
}

export function emptyCache(folder: string, { model, key }: { model?: string; key?: string }): void {
  const pattern = `${model ? modelPrefix(model) : ""}*${key ? `.${chatTag(key)}.*` : ""}`;
  for (const path of findFiles(folder, pattern)) rmSync(path, { force: true });
}
