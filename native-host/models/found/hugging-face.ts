import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { readRepository, unfinished } from "./repository.ts";
import { type Contents, joinContents, type Store } from "./store.ts";
import { filesUnder, namesIn } from "./walk.ts";

/** The cache of huggingface_hub: `models--ORG--NAME/snapshots/COMMIT/FILE`, each a link into `blobs`. */
export const huggingFace: Store = {
  program: "huggingface",
  async folders(home, env) {
    const root = env.HF_HOME || join(env.XDG_CACHE_HOME || join(home, ".cache"), "huggingface");
    return [(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(root, "hub")).replace(/^~(?=\/|$)/, () => home)];
  },
  async read(folder) {
    const names = (await namesIn(folder)).filter((name) => name.startsWith("models--"));
    return joinContents(
      await Promise.all(names.map((name) => readCached(join(folder, name), name.split("--").slice(1).join("/")))),
    );
  },
};

async function readCached(path: string, repository: string): Promise<Contents> {
  const main = (await readFile(join(path, "refs/main"), "utf8").catch(() => "")).trim();
  const commits = (await namesIn(join(path, "snapshots"))).sort((a, b) => Number(b === main) - Number(a === main));
  // Files fetched at different times lie in different snapshots. An older copy of the same file is passed over.
  const seen = new Set<string>();
  const snapshots: Contents[] = [];
  for (const commit of commits) {
    const folder = join(path, "snapshots", commit);
    const files = (await filesUnder(folder, 2)).filter((file) => !seen.has(file));
    for (const file of files) seen.add(file);
    snapshots.push(readRepository({ repository, folder, files }));
  }
  const { candidates, skipped } = joinContents(snapshots);
  return {
    candidates,
    async skipped() {
      const partial = (await namesIn(join(path, "blobs"))).some((name) => name.endsWith(".incomplete"));
      const skips = await skipped();
      const told = skips.some(({ reason }) => reason === "incomplete");
      return partial && !told ? [...skips, { name: repository, path, ...unfinished }] : skips;
    },
  };
}
