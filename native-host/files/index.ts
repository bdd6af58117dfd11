import type { Host } from "../../contracts/host/index.ts";
import { Confinement } from "./confinement.ts";
import { readPath } from "./read.ts";

export function createFiles(home: string): Host["files"] {
  const confinement = new Confinement(home);
  return {
    resolveFolder: ({ path }) => confinement.folder(path),
    read: async ({ folder, path, max_characters, ...range }) =>
      readPath(await confinement.file(folder, path), path, range, max_characters),
  };
}
