/**
 * Two stores share no transaction, but Roost can be killed at any moment, so all of its files as they are at one moment
 * are a sound state. They are copied while it runs. Then it stands still for as long as it takes to copy what has
 * changed since, and the archive is made from the copy.
 */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { invalidField, RoostError, toRoostError } from "../../contracts/errors.ts";
import type { BackupKind, MadeBackup, NewBackup } from "../../contracts/storage.ts";
import { ifMissing } from "../files/disk.ts";
import { readManifest } from "../home/format.ts";
import type { HomeLayout } from "../home/layout.ts";
import { packageFile } from "../installation.ts";
import type { Secrets } from "../secrets/index.ts";
import { apart } from "../storage/apart.ts";
import { heldKey } from "../vault/index.ts";
import { layoutAt } from "./contents.ts";
import type { Mirror } from "./mirror.ts";
import { requireFolder, requireOutside, Shelf } from "./shelf.ts";

export interface Order {
  kind: BackupKind;
  path?: NewBackup["path"];
  /** To be put in. */
  secrets?: Secrets;
  /** Keeps workerd still while `during` runs. Without it, the caller holds the home and nothing runs on it. */
  freeze?(during: () => void): void;
  /** Fetches the stores that are not in the home. */
  copyStores?(stage: string): Promise<void>;
  signal?: AbortSignal;
}

const longestFreezeMs = 60_000;

/** The wait blocks this thread on purpose: it is the one that writes libSQL and the host's files. */
function catchUp(job: Mirror): void {
  const args = [packageFile("dist", "catch-up.js"), JSON.stringify(job)];
  execFileSync(process.execPath, args, { timeout: longestFreezeMs, killSignal: "SIGKILL", env: {}, stdio: "pipe" });
}

/** The files are caught up last, so that none is missing that a row names. The log's head must not be past its table. */
async function gather(
  home: HomeLayout,
  stage: string,
  copyStores: (stage: string) => Promise<void>,
  files: () => void,
): Promise<void> {
  const head = await readFile(home.activityHead);
  await copyStores(stage);
  files();
  const copy = layoutAt(join(stage, "home"));
  await rename(layoutAt(stage).database, copy.database);
  await writeFile(copy.activityHead, head);
}

async function valuesOf(secrets: Secrets): Promise<Record<string, { value: string }>> {
  const values: Record<string, { value: string }> = {};
  for (const name of secrets.names()) {
    const value = await secrets.get({ name });
    if (value !== null) values[name] = { value };
  }
  return values;
}

/** Resolves with the folder, and the name if one was given. */
async function destination(home: HomeLayout, path: string): Promise<[folder: string, name?: string]> {
  if (!isAbsolute(path)) throw invalidField("path", "Give a full path.");
  requireOutside(home, path, "path");
  if (path.startsWith(home.backups)) await mkdir(home.backups, { recursive: true, mode: 0o700 });
  const found = await stat(path).catch(ifMissing);
  if (found && !found.isDirectory()) throw new RoostError("conflict", `${path} exists. Give another name.`);
  const folder = found ? path : dirname(path);
  await requireFolder(folder);
  return found ? [folder] : [folder, basename(path)];
}

/** One at a time. Resolves with null for an empty home, which is backed up only by hand. */
export async function makeBackup(home: HomeLayout, order: Order): Promise<MadeBackup | null> {
  const { kind, secrets, freeze, copyStores, signal } = order;
  const id = readManifest(home)?.id;
  if (!id || !(copyStores || existsSync(home.database))) return null;
  const shelf = new Shelf(home, id);
  if (!order.path && shelf.folder !== home.backups) await requireFolder(shelf.folder);
  const [folder, given] = await destination(home, order.path ?? shelf.folder);
  const values = secrets && (await valuesOf(secrets));

  await mkdir(home.scratch, { recursive: true, mode: 0o700 });
  const stage = await mkdtemp(join(home.scratch, "backup-"));
  try {
    const copy = { root: home.root, into: join(stage, "home"), since: Date.now() };
    await apart("mirror", copy, signal);
    const [created_at, encrypted] = [new Date().toISOString(), heldKey() !== undefined];
    if (copyStores) await gather(home, stage, copyStores, () => catchUp(copy));
    else freeze?.(() => catchUp(copy));
    const name = given ?? shelf.nameFor(kind, created_at, encrypted);
    const file = join(folder, name);
    const packing = {
      home,
      stage,
      file,
      created_at,
      unlessEmpty: kind !== "manual",
      dumped: !!copyStores,
      secrets: values,
    };
    const packed = await apart("pack", packing, signal);
    // A backup that lacks a store must not push out one that has it.
    if (packed?.left_out.length === 0) await shelf.rotate();
    return packed && { name, path: file, kind, created_at, bytes: (await stat(file)).size, encrypted, ...packed };
  } catch (error) {
    throw toRoostError(error);
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

export function requireMade(home: HomeLayout, made: MadeBackup | null): MadeBackup {
  if (!made) throw new RoostError("not_found", `${home.root} holds nothing to back up. Is ROOST_HOME right?`);
  return made;
}
