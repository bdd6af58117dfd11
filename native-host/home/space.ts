import { existsSync, statfsSync } from "node:fs";

// With less than this, SQLite cannot count on room for its journal.
const neededBytes = 2 ** 20;
const lookMs = 10_000;

/** SQLite and workerd often report a full disk as a bare I/O or internal error; this tells the cause. */
export function isDiskFull(folder: string): boolean {
  return freeBytes(folder) < neededBytes;
}

/** Calls back when a disk that was full for half a minute has room again. */
export function watchRoom(folder: string, returned: () => void): { close(): void } {
  let fullMs = 0;
  const timer = setInterval(() => {
    if (!existsSync(folder)) return;
    const isFull = isDiskFull(folder);
    if (!isFull && fullMs >= 3 * lookMs) returned();
    fullMs = isFull ? fullMs + lookMs : 0;
  }, lookMs).unref();
  return { close: () => clearInterval(timer) };
}

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export function freeShare(folder: string): number {
  const { bavail, blocks } = statfsSync(folder);
  return bavail / blocks;
}
