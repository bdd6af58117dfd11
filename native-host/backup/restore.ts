import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { objectBindings } from "../../contracts/deployment.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { ArchiveSummary, AskSecret, Upkeep } from "../../contracts/upkeep.ts";
import { readHead } from "../activity/head.ts";
import { isMarkedLocalOnly } from "../activity/switches.ts";
import { errorCode, namesIn, store } from "../files/disk.ts";
import { readManifest } from "../home/format.ts";
import type { HomeLayout } from "../home/layout.ts";
import { writeRecovery } from "../storage/recovery.ts";
import { startOf } from "../storage/sqlite.ts";
import { hasMark } from "../vault/cipher.ts";
import { openArchive, writeKeyFile } from "../vault/index.ts";
import { type KeyFile, readKeyFile } from "../vault/key-file.ts";
import { settle } from "../vault/open.ts";
import { isSealedBy } from "../vault/stored.ts";
import { unlock } from "../vault/unlock.ts";
import { layoutAt } from "./contents.ts";
import type { Manifest } from "./format.ts";
import { loadObjects, type ObjectName } from "./objects.ts";
import { readArchive } from "./read.ts";
import { swap } from "./swap.ts";

async function open(file: string, ask: AskSecret): ReturnType<typeof openArchive> {
  const fault = await stat(file).then((found) => (found.isFile() ? undefined : "it is not a file"), errorCode);
  if (fault) throw new RoostError("not_found", `${file} cannot be read (${fault}). Give the path of a backup.`);
  return openArchive(file, (keys) => unlock(file, keys, ask));
}

function summaryOf({ created_at, version, chats, secrets, left_out }: Manifest): ArchiveSummary {
  return { created_at, version, chats, secrets, left_out };
}

export async function checkArchive(file: string, ask: AskSecret): Promise<ArchiveSummary> {
  return summaryOf(await readArchive((await open(file, ask)).plain));
}

async function objectsIn(folder: string): Promise<ObjectName[]> {
  const objects: ObjectName[] = [];
  for (const binding of objectBindings) {
    for (const file of await namesIn(join(folder, binding))) objects.push({ binding, name: basename(file, ".jsonl") });
  }
  return objects;
}

/** The home that is replaced may be damaged, or from a later Roost. */
function idOf(home: HomeLayout): string | undefined {
  try {
    return readManifest(home)?.id;
  } catch {
    return undefined;
  }
}

/** A plain backup does not turn encryption off. Keys that cannot be read are no reason to refuse a restore. */
async function presentKeys(home: HomeLayout, ask: AskSecret): Promise<{ keys?: KeyFile; key?: Uint8Array }> {
  const keys = await Promise.try(readKeyFile, home).catch(() => undefined);
  return keys && keys.state !== "turning_off" ? { keys, key: await unlock(home.root, keys, ask) } : {};
}

/** The caller holds the lock. The whole new home is built and checked beside the old one before anything is moved. */
export async function restore(home: HomeLayout, file: string, ask: AskSecret): ReturnType<Upkeep["restore"]> {
  const { plain, ...carried } = await open(file, ask);
  const { keys, key } = carried.keys ? carried : await presentKeys(home, ask);
  await mkdir(home.scratch, { recursive: true, mode: 0o700 });
  const stage = await mkdtemp(join(home.scratch, "restore-"));
  try {
    const about = await readArchive(plain, stage);
    const [next, dumps] = [layoutAt(join(stage, "home")), join(stage, "objects")];
    const id = idOf(next);
    if (!id || !existsSync(next.database))
      throw new RoostError("invalid_request", "This backup holds no home. Nothing was changed. Use another backup.");
    const timed = await loadObjects(dumps, next.objects, await objectsIn(dumps));
    const turning = keys && { ...keys, state: "turning_on" as const };
    if (turning) writeKeyFile(next, turning);
    const opens = (path: string): boolean => !hasMark(startOf(path).header) || (!!key && isSealedBy(key, path));
    // A provider of another home that has the same name must not be sent this one's key.
    const keepsSecrets = !about.secrets && idOf(home) === id && existsSync(home.secrets) && opens(home.secrets);
    if (keepsSecrets) await copyFile(home.secrets, next.secrets);

    const unfinished = timed.flatMap(({ binding, name }) => (binding === "SESSIONS" ? [name] : []));
    const secrets = about.secrets || keepsSecrets;
    const restored = {
      backup_at: about.created_at,
      from: about.home,
      to: home.root,
      secrets,
      unfinished,
      head: readHead(home.activityHead),
      local_only: isMarkedLocalOnly(home),
    };
    writeRecovery(next, { restored, damaged: [], unlisted: [] });
    // For a command that runs before the first start.
    if (restored.local_only) await store(next.localOnly, "");
    const set_aside = await swap(home, stage);
    if (key && turning) await settle(home, key, turning, {});
    return { ...summaryOf(about), secrets, set_aside };
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}
