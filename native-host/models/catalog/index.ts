import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Program, withTag } from "../../../contracts/local-models.ts";
import { freeId, modelName } from "../names.ts";
import { type Inspect, type Inspection, InspectionCache } from "./inspections.ts";
import { type ModelFiles, scanModels } from "./scan.ts";

export type Entry = ModelFiles &
  Inspection & {
    id: string;
    variantId: string;
    /** Present if the files are another program's. */
    found?: { program: Program; source?: string; aliases: string[] };
  };

/** The models in a folder. The folder is the only record, so several processes and the owner can all change it. */
export class Catalog {
  readonly #folder: string;
  readonly #inspections: InspectionCache;

  constructor(folder: string, inspect: Inspect) {
    this.#folder = folder;
    this.#inspections = new InspectionCache(join(folder, ".headers.json"), inspect);
  }

  /** Every model, damaged ones included. */
  async entries(): Promise<Entry[]> {
    // Pulled models and older files choose first, so that a new file never takes an id that is in use.
    const models = (await scanModels(this.#folder)).sort(
      (a, b) => Number(!a.receipt) - Number(!b.receipt) || a.modified.getTime() - b.modified.getTime(),
    );
    const inspections = await this.#inspections.read(models);
    const taken = new Set<string>();
    return models.map((model, index) => {
      const inspection = inspections[index] as Inspection;
      const name = model.receipt?.name ?? modelName(model.fileName);
      const quantization = "facts" in inspection ? inspection.facts.quantization : "damaged";
      const id = model.receipt && !taken.has(model.receipt.id) ? model.receipt.id : freeId(name, quantization, taken);
      taken.add(id);
      return { ...model, ...inspection, id, variantId: `${name}:${quantization.toLowerCase()}` };
    });
  }
}

/** The entry that someone means by a name, in any letter case: its id, `name:quant`, what it was pulled from, or its name in Ollama. */
export function entryNamed(entries: Entry[], name: string): Entry | undefined {
  const wanted = name.trim().toLowerCase();
  return (
    entries.find(({ id }) => id === wanted) ??
    entries.find(({ found }) => found?.aliases.includes(withTag(wanted))) ??
    entries.find(
      ({ variantId, receipt, found }) => variantId === wanted || (receipt ?? found)?.source?.toLowerCase() === wanted,
    )
  );
}

export async function deleteEntry({ parts, receipt }: Entry): Promise<void> {
  for (const part of parts) await rm(part, { force: true });
  if (receipt) await rm(dirname(parts[0] as string), { recursive: true, force: true });
}
