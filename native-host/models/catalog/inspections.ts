import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { localModel, skipReason } from "../../../contracts/local-models.ts";

const modelFacts = localModel.omit({
  id: true,
  path: true,
  source: true,
  found_in: true,
  aliases: true,
  advice: true,
  modified_at: true,
});
export type ModelFacts = z.infer<typeof modelFacts>;

const inspection = z.union([z.object({ facts: modelFacts }), z.object({ problem: z.string(), reason: skipReason })]);
export type Inspection = z.infer<typeof inspection>;
export type Inspect = (parts: string[]) => Promise<Inspection>;

/** What each model's header says, by a stamp that changes with its files. It is kept on disk, and safe to delete. */
export class InspectionCache {
  readonly #file: string;
  readonly #inspect: Inspect;
  readonly #known = new Map<string, Inspection>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(file: string, inspect: Inspect) {
    this.#file = file;
    this.#inspect = inspect;
  }

  /** Takes all the models that there are, and forgets any other. */
  async read(models: { stamp: string; parts: string[] }[]): Promise<Inspection[]> {
    const known = models.map(({ stamp }) => this.#known.get(stamp));
    if (known.every((found) => found !== undefined)) return known;
    const refreshed = this.#queue.then(() => this.#refresh(models));
    this.#queue = refreshed.catch(() => {});
    return refreshed;
  }

  async #refresh(models: { stamp: string; parts: string[] }[]): Promise<Inspection[]> {
    const saved = await readFile(this.#file, "utf8")
      .then((text) => z.record(z.string(), inspection).parse(JSON.parse(text)))
      .catch((): Record<string, Inspection> => ({}));
    const current: [string, Inspection][] = [];
    for (const { stamp, parts } of models) {
      current.push([stamp, this.#known.get(stamp) ?? saved[stamp] ?? (await this.#inspect(parts))]);
    }
    this.#known.clear();
    for (const [stamp, found] of current) this.#known.set(stamp, found);
    if (current.some(([stamp]) => !saved[stamp])) {
      // A read-only or full disk only costs reading the headers again at the next start.
      await mkdir(dirname(this.#file), { recursive: true })
        .then(() => writeFileAtomic(this.#file, JSON.stringify(Object.fromEntries(current))))
        .catch(() => {});
    }
    return current.map(([, found]) => found);
  }
}
