import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { RoostError } from "../../contracts/errors.ts";
import type { Host } from "../../contracts/host/index.ts";
import { type Prunable, type StoragePart, storageRoutes } from "../../contracts/storage.ts";
import { makeBackup, type Order, requireMade } from "../backup/make.ts";
import { changeSettings, readSettings, Shelf } from "../backup/shelf.ts";
import type { HomeLayout } from "../home/layout.ts";
import { freeBytes } from "../home/space.ts";
import { createSlots } from "../jobs/slots.ts";
import type { Secrets } from "../secrets/index.ts";
import type { RunningWorker } from "../workerd/index.ts";
import { apart } from "./apart.ts";
import { listSetAside } from "./aside.ts";
import { filesIn } from "./damage.ts";
import { readRecovery, readSuspects, reportDamage, writeSuspects } from "./recovery.ts";

interface Dependencies {
  home: HomeLayout;
  homeId: string;
  secrets: Secrets;
  log: Logger;
  worker: Promise<Pick<RunningWorker, "freeze" | "copyStores">>;
  clearCache(): Promise<unknown>;
  tellWorker(path: string): Promise<boolean>;
}

/** Less than a day, since housekeeping that is caught up does not keep its hour. */
const dailyMs = 20 * 3_600_000;
const betweenScansMs = 10 * 60_000;

export type StorageKeeper = Host["storage"] & {
  /** Has the stores checked if this message speaks of a damaged one. */
  overhear(message: string): void;
  close(): void;
};

export function createStorage(dependencies: Dependencies): StorageKeeper {
  const { home, homeId, secrets, log, worker, clearCache, tellWorker } = dependencies;
  const shelf = new Shelf(home, homeId);
  const inTurn = createSlots(1);
  const closing = new AbortController();
  const { signal } = closing;
  let nextScan = 0;

  async function scan(): Promise<void> {
    if (Date.now() < nextScan) return;
    nextScan = Date.now() + betweenScansMs;
    const [found, known] = [await apart("scan", home, signal), readSuspects(home)];
    if (found.every(({ path }) => known.includes(path))) return;
    writeSuspects(home, found);
    reportDamage(home, found);
    await tellWorker(storageRoutes.recover.path);
  }
  const suspect = (): void => void scan().catch((err: unknown) => log.warn({ err }, "the stores were not checked"));

  async function backUp(order: Order): ReturnType<typeof makeBackup> {
    const { freeze, copyStores } = await worker;
    const made = await makeBackup(home, { ...order, freeze, copyStores, signal }).catch((error: Error) => {
      suspect();
      throw error;
    });
    // The daily one is also when a store that nobody opens is checked.
    if (made?.kind === "daily" || made?.left_out[0]) suspect();
    return made;
  }

  async function removeAll(paths: string[]): Promise<void> {
    for (const path of paths) await rm(path, { recursive: true, force: true });
  }
  const pruners: Record<Prunable, () => Promise<unknown>> = {
    prompt_cache: clearCache,
    readings: () => removeAll(filesIn(home.blobs).flatMap((holder) => filesIn(join(holder, "readings")))),
    logs: () => removeAll(filesIn(home.logs).filter((path) => /\.\d+$/.test(path))),
  };

  return {
    overhear: (message) =>
      /SQLITE_(CORRUPT|NOTADB)|image is malformed|not a database/.test(message) ? suspect() : undefined,
    close: () => closing.abort(),
    async show() {
      const [usage, backups, aside] = await Promise.all([apart("measure", home), shelf.list(), listSetAside(home)]);
      const sizes = { ...usage.parts, backups: backups.reduce((sum, { bytes }) => sum + bytes, 0) };
      return {
        home: home.root,
        free_bytes: freeBytes(home.root),
        parts: Object.entries(sizes).map(([id, bytes]) => ({ id: id as StoragePart, bytes })),
        set_aside: aside.map((one) => ({ ...one, bytes: usage.setAside[one.name] ?? 0 })),
        settings: readSettings(home),
        backup_folder: shelf.folder,
        backups,
      };
    },
    async prune({ parts }) {
      const before = (await apart("measure", home)).parts;
      for (const part of parts) await pruners[part]();
      const after = (await apart("measure", home)).parts;
      return {
        freed_bytes: [...new Set(parts)].reduce((sum, part) => sum + Math.max(before[part] - after[part], 0), 0),
      };
    },
    async discard({ name }) {
      const found = (await listSetAside(home)).find((one) => one.name === name);
      if (!found)
        throw new RoostError("not_found", `Nothing is set aside as "${name}". \`roost storage\` lists it all.`);
      await removeAll([found.path]);
      return null;
    },
    configure: (change) => inTurn(() => changeSettings(home, change)),
    backUp: async ({ path, secrets: wanted }) =>
      requireMade(home, await inTurn(() => backUp({ kind: "manual", path, secrets: wanted ? secrets : undefined }))),
    backUpIfDue: () =>
      inTurn(async () => {
        const isRecent = (time: string): boolean => Math.abs(Date.now() - Date.parse(time)) < dailyMs;
        const done = (await shelf.list()).some(({ kind, created_at }) => kind !== "manual" && isRecent(created_at));
        return done || !readSettings(home).daily ? null : backUp({ kind: "daily" });
      }),
    describe: ({ name }) => shelf.require(name),
    async *download({ name }) {
      for await (const piece of createReadStream((await shelf.require(name)).path)) yield piece.toString("base64");
    },
    async remove({ name }) {
      await removeAll([(await shelf.require(name)).path]);
      return null;
    },
    recovery: async () => readRecovery(home),
    async recovered() {
      await removeAll([home.recovery]);
      return null;
    },
  };
}
