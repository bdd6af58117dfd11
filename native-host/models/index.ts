import { resolve } from "node:path";
import type { Logger } from "pino";
import { RoostError } from "../../contracts/errors.ts";
import type { ModelsCapability } from "../../contracts/host/models.ts";
import type { Download, LocalModel } from "../../contracts/local-models.ts";
import { Catalog, deleteEntry, type Entry, entryNamed } from "./catalog/index.ts";
import { Downloads } from "./downloads.ts";
import { FirstRun } from "./first-run.ts";
import { runJob } from "./job.ts";
import { adviceFor, bestFirst, recommend, usableMemory } from "./recommendations.ts";

type Options = { folder: string; env: NodeJS.ProcessEnv; log: Logger; memory?: number };
export type ModelLibrary = ModelsCapability & {
  firstRun(options: { download: boolean }): void;
  close(): Promise<void>;
};

export function createModelLibrary({ env, log, memory = usableMemory(), ...options }: Options): ModelLibrary {
  const folder = resolve(options.folder);
  const closing = new AbortController();
  const catalog = new Catalog(folder, (parts) => runJob({ kind: "inspect", parts }, { env, signal: closing.signal }));
  const downloads = new Downloads({ folder, env, log });
  const firstRun = new FirstRun(downloads);
  let decided: Promise<void> = Promise.resolve();

  function describe(entry: Entry): LocalModel {
    const { id, parts, receipt, modified } = entry;
    if ("problem" in entry) throw new RoostError("model_invalid", damageNotice(entry));
    const advice = entry.facts.kind === "embedding" ? undefined : adviceFor(entry.facts.parameters, memory);
    const path = parts[0] as string;
    return { id, path, source: receipt?.source, ...entry.facts, advice, modified_at: modified.toISOString() };
  }

  const usable = (entries: Entry[]): LocalModel[] =>
    bestFirst(entries.filter((entry) => "facts" in entry).map(describe), memory);
  const list = async (): Promise<LocalModel[]> => usable(await catalog.entries());

  return {
    list,

    async find({ id }) {
      await decided;
      // Asked before the folder is read, so that a download which ends meanwhile is not missed by both.
      const coming = downloads.bringing(id);
      const entries = await catalog.entries();
      const named = id === undefined ? undefined : entryNamed(entries, id);
      const model = id === undefined ? usable(entries).find(writesText) : named && describe(named);
      if (model) return model;
      if (coming) throw stillDownloading(coming);
      throw id === undefined ? new RoostError("model_not_found", firstRun.deadEnd) : unknownModel(id, usable(entries));
    },

    async remove({ id }) {
      const entries = await catalog.entries();
      const entry = entryNamed(entries, id);
      if (!entry) throw unknownModel(id, usable(entries));
      await deleteEntry(entry);
      log.info({ model: entry.id }, "Deleted a model");
      return null;
    },

    async setup() {
      await decided;
      const wasFetching = firstRun.walking || downloads.bringing() !== undefined;
      const entries = await catalog.entries();
      const models = usable(entries);
      const state = models.some(writesText) ? "ready" : wasFetching ? "fetching" : "needs_model";
      const damaged = entries.filter((entry) => "problem" in entry).map(damageNotice);
      return {
        first_run: state,
        notices: [...damaged, ...firstRun.notices, ...(state === "needs_model" ? [firstRun.deadEnd] : [])],
        downloads: downloads.all(),
        recommendations: recommend(models, memory),
      };
    },

    async pull({ source }) {
      await decided;
      const download = downloads.start(source);
      firstRun.giveWayTo(download).catch((error) => log.warn({ err: error }, "First run could not give way"));
      return download;
    },

    followDownload: ({ id }, signal) => downloads.follow(id, signal),

    async cancelDownload({ id }) {
      await downloads.cancel(id);
      return null;
    },

    firstRun({ download }) {
      decided = list().then(
        (models) => {
          if (!download || models.some(writesText)) return;
          void firstRun.walk(recommend(models, memory).filter(({ fits }) => fits));
        },
        (error) => log.error({ err: error }, "The models folder could not be read"),
      );
    },

    async close() {
      closing.abort();
      firstRun.stop();
      await downloads.close();
    },
  };
}

const writesText = ({ kind }: LocalModel): boolean => kind !== "embedding";

function damageNotice({ id, problem }: { id: string; problem: string }): string {
  return `${problem}. Pull it again, or delete it with \`roost rm ${id}\`.`;
}

function stillDownloading({ source, state, completed_bytes, total_bytes }: Download): RoostError {
  const share = total_bytes ? ` (${state}, ${Math.floor((100 * completed_bytes) / total_bytes)}%)` : "";
  return new RoostError("model_downloading", `${source} is still on its way${share}. Try again when it has arrived.`, {
    details: { retry_after_seconds: 5 },
  });
}

function unknownModel(id: string, models: LocalModel[]): RoostError {
  const others = models.slice(0, 5).map((model) => model.id);
  const choice = others.length > 0 ? `Use one that is here (${others.join(", ")}), or get` : "Get";
  return new RoostError("model_not_found", `There is no model "${id}". ${choice} it with \`roost pull\`.`, {
    param: "model",
  });
}
