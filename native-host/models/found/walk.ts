import { readdir } from "node:fs/promises";
import { join } from "node:path";

/** The visible names in a folder, or none if it cannot be read. */
export async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => !name.startsWith(".")).sort();
}

/** The relative paths of the files in a folder and `depth` levels below. A link counts as a file, so none can loop. */
export async function filesUnder(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = entries
    .filter(({ name }) => !name.startsWith("."))
    .map(async (entry) => {
      if (!entry.isDirectory()) return [entry.name];
      const below = depth > 0 ? await filesUnder(join(folder, entry.name), depth - 1) : [];
      return below.map((path) => `${entry.name}/${path}`);
    });
  return (await Promise.all(found)).flat().sort();
}
