import { createHash } from "node:crypto";
import { type FileHandle, mkdir, open, readdir, rm, stat, statfs } from "node:fs/promises";
import { join } from "node:path";
import { tryLock, waitForLock } from "fs-native-extensions";
import { RoostError } from "../../../contracts/errors.ts";
import { formatBytes } from "../../../contracts/local-models.ts";
import { sizeOf } from "./transfer.ts";

const abandonedAfterMs = 14 * 24 * 3600 * 1000;
/** Left free, so that a download never takes the space that chats need to be saved. */
const reserveBytes = 100e6;

export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);

async function openLock(folder: string, name: string): Promise<FileHandle> {
  await mkdir(join(folder, ".partial"), { recursive: true });
  return open(join(folder, ".partial", `${name}.lock`), "a");
}

/** Waits for a lock that is shared between processes. Closing the handle, or dying, releases it. */
export async function lock(folder: string, name: string): Promise<FileHandle> {
  const handle = await openLock(folder, name);
  await waitForLock(handle.fd);
  return handle;
}

/**
 * The folder in which a pull gathers its files; the caller holds the lock `key`. What an earlier pull left there is
 * kept only if the source is known not to have changed. Other pulls' abandoned folders are cleared away.
 */
export async function stagingFolder(folder: string, key: string, fingerprint: string | undefined): Promise<string> {
  const root = join(folder, ".partial");
  const wanted = `${key}-${fingerprint ?? Date.now()}`;
  for (const name of await readdir(root)) {
    const owner = /^(\w+)-\w+$/.exec(name)?.[1];
    if (!owner || name === wanted) continue;
    if (owner !== key) {
      const touched = await stat(join(root, name)).then(({ mtimeMs }) => mtimeMs, Date.now);
      if (Date.now() - touched < abandonedAfterMs) continue;
    }
    await using theirs = await openLock(folder, owner);
    if (owner === key || tryLock(theirs.fd)) await rm(join(root, name), { recursive: true, force: true });
  }
  await mkdir(join(root, wanted), { recursive: true });
  return join(root, wanted);
}

/** Refuses a pull that will need `bytes` in the staging folder, counting what is already there. */
export async function requireSpace(staging: string, bytes: number): Promise<void> {
  let needed = bytes + reserveBytes;
  for (const name of await readdir(staging, { recursive: true })) needed -= await sizeOf(join(staging, name));
  const { bavail, bsize } = await statfs(staging);
  if (needed <= bavail * bsize) return;
  throw new RoostError(
    "disk_full",
    `This model needs ${formatBytes(needed)} of disk space and ${formatBytes(bavail * bsize)} is free. Free some space, or set ROOST_MODELS_DIR to a folder on another disk.`,
  );
}
