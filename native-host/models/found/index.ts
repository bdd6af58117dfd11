import { access, constants, realpath } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import manifest from "#package.json" with { type: "json" };
import type { FoundModels, Program, SkippedFind } from "../../../contracts/local-models.ts";
import type { Entry } from "../catalog/index.ts";
import { type Inspect, type Inspection, InspectionCache } from "../catalog/inspections.ts";
import { describeFiles, type ModelFiles } from "../catalog/scan.ts";
import { editionSearch, freeId } from "../names.ts";
import { huggingFace } from "./hugging-face.ts";
import { lmStudio } from "./lm-studio.ts";
import { ollama } from "./ollama.ts";
import type { Candidate, Contents } from "./store.ts";

/** Every request looks its model up, and a cache can hold hundreds of repositories. */
const freshForMs = 5000;

type Place = { program: Program; path: string; contents: Contents };
type Find = Candidate & ModelFiles & Inspection & { program: Program; real: string };
type Survey = { places: Place[]; finds: Find[] };

/** The models in other programs' folders. It only ever reads there. */
export class Finder {
  readonly #env: NodeJS.ProcessEnv;
  readonly #inspections: InspectionCache;
  #latest: { survey: Promise<Survey>; expires: number } | undefined;

  constructor(ownFolder: string, env: NodeJS.ProcessEnv, inspect: Inspect) {
    this.#env = env;
    this.#inspections = new InspectionCache(join(ownFolder, ".found-headers.json"), inspect);
  }

  /** The usable ones, under ids that Roost's own models leave free. A file is listed once, however many names it has. */
  async entries(own: Entry[]): Promise<Entry[]> {
    const { finds } = await this.#survey();
    if (finds.length === 0) return [];
    const taken = new Set(own.map(({ id }) => id));
    const linked = new Set(await Promise.all(own.map(({ parts }) => realFile(parts))));
    return [...Map.groupBy(finds, ({ real }) => real)].flatMap(([real, [find, ...others]]) => {
      if (!find || "problem" in find || linked.has(real)) return [];
      const { name, facts, program, source } = find;
      const id = freeId(name, facts.quantization, taken);
      taken.add(id);
      const aliases = [find, ...others].flatMap(({ alias }) => alias ?? []);
      return {
        ...find,
        id,
        variantId: `${name}:${facts.quantization.toLowerCase()}`,
        found: { program, source, aliases },
      };
    });
  }

  /** Looks again, and says where, and what was left out. */
  async report(): Promise<Omit<FoundModels, "models">> {
    this.#latest = undefined;
    const { places, finds } = await this.#survey();
    const unread = await Promise.all(
      places.map(async ({ program, path, contents }) =>
        [...(await contents.skipped()), ...(await refusal(path))].map((skip) => ({ program, ...skip })),
      ),
    );
    return {
      folders: places.map(({ program, path }) => ({ program, path })),
      skipped: [...finds.flatMap(unusable), ...unread.flat()],
    };
  }

  #survey(): Promise<Survey> {
    if (this.#latest && Date.now() < this.#latest.expires) return this.#latest.survey;
    const survey = this.#look().finally(() => {
      latest.expires = Date.now() + freshForMs;
    });
    const latest = { survey, expires: Infinity };
    this.#latest = latest;
    return survey;
  }

  async #look(): Promise<Survey> {
    const { HOME: home, ROOST_FIND_MODELS: wanted = "" } = this.#env;
    if (!home || /^(0|false|no|off)$/i.test(wanted)) return { places: [], finds: [] };
    const places: Place[] = [];
    for (const { program, folders, read } of [ollama, lmStudio, huggingFace]) {
      for (const path of (await folders(home, this.#env)).map((folder) => resolve(folder))) {
        places.push({ program, path, contents: await read(path) });
      }
    }
    const files = await Promise.all(
      places.flatMap(({ program, contents }) =>
        contents.candidates.map(async (candidate) => {
          const described = await describeFiles(candidate.parts, "/");
          // Another engine knows other architectures.
          const stamp = `${described.stamp}|${manifest.dependencies["node-llama-cpp"]}`;
          return { ...candidate, ...described, stamp, program, real: await realFile(candidate.parts) };
        }),
      ),
    );
    // Older files choose first, so that a new one takes no id that is in use. In Ollama a bare name means `latest`.
    const age = ({ alias, modified }: (typeof files)[number]): number =>
      alias?.endsWith(":latest") ? 0 : modified.getTime();
    files.sort((a, b) => age(a) - age(b));
    const inspections = await this.#inspections.read(files);
    return { places, finds: files.map((file, index) => ({ ...file, ...(inspections[index] as Inspection) })) };
  }
}

const realFile = ([first = ""]: string[]): Promise<string> => realpath(first).catch(() => first);

function unusable(find: Find): SkippedFind[] {
  if ("facts" in find) return [];
  const { program, label, parts, reason, problem, alias } = find;
  const path = parts[0] as string;
  // A blob's name says nothing. Ollama's engine has architectures of its own, of which other GGUFs may exist.
  const message = `${alias ? problem.replace(basename(path), "Its file") : problem}.`;
  const gguf_search = alias && reason === "architecture" ? editionSearch(label.replace(/:latest$/, "")) : undefined;
  return [{ program, name: label, path, reason, message, gguf_search }];
}

function refusal(path: string): Promise<Omit<SkippedFind, "program">[]> {
  return access(path, constants.R_OK).then(
    () => [],
    ({ code }) =>
      code === "EACCES" ? [{ name: path, path, reason: "unusable", message: "Roost may not read this folder." }] : [],
  );
}
