import { readFile } from "node:fs/promises";
import type { z } from "zod";
import type { Program, SkippedFind } from "../../../contracts/local-models.ts";

/** A GGUF in another program's folder, before its header is read. */
export type Candidate = {
  /** As that program names it. */
  label: string;
  /** What its id is made from. */
  name: string;
  parts: string[];
  source?: string;
  alias?: string;
};

export type Skip = Omit<SkippedFind, "program">;

/** What one folder holds. Saying why something was skipped can take more reading, so it waits to be asked for. */
export type Contents = { candidates: Candidate[]; skipped(): Promise<Skip[]> };

export type Store = {
  program: Program;
  /** Where that program keeps its models, for the user whose home folder is given. */
  folders(home: string, env: NodeJS.ProcessEnv): Promise<string[]>;
  read(folder: string): Promise<Contents>;
};

export function joinContents(all: Contents[]): Contents {
  return {
    candidates: all.flatMap(({ candidates }) => candidates),
    skipped: async () => (await Promise.all(all.map(({ skipped }) => skipped()))).flat(),
  };
}

/** Another program's file, or nothing if it is absent or is not what Roost expects. */
export function readIfSound<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema> | undefined> {
  return readFile(path, "utf8")
    .then((text) => schema.parse(JSON.parse(text)))
    .catch(() => undefined);
}
