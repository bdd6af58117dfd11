import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { RoostError } from "../../contracts/errors.ts";
import { type ServerFile, serverFile } from "../../contracts/home.ts";
import type { HomeLayout } from "./layout.ts";

// The workerd of a host that was just killed holds the lock for a moment longer.
const patienceMs = 1500;

/**
 * Takes the home's lock and returns its descriptor. The kernel releases it when the last process that inherited the
 * descriptor ends, so it is never stale.
 */
export async function lockHome(home: HomeLayout): Promise<number> {
  const descriptor = openSync(home.lock, "a+", 0o600);
  const deadline = Date.now() + patienceMs;
  while (!tryLock(descriptor)) {
    if (Date.now() > deadline) {
      closeSync(descriptor);
      const server = readServerFile(home);
      throw new RoostError(
        "conflict",
        `Roost is already running on ${home.root}${server ? `, at ${server.url} (pid ${server.pid})` : ""}. Stop it first with \`roost stop\`, or set ROOST_HOME to another folder. \`roost ui\` opens it.`,
      );
    }
    await sleep(50);
  }
  return descriptor;
}

/** The server that holds this home, if one does. `server.json` alone proves nothing, as it outlives a SIGKILL. */
export function runningServer(home: HomeLayout): ServerFile | undefined {
  return isLocked(home) ? readServerFile(home) : undefined;
}

export function isLocked(home: HomeLayout): boolean {
  if (!existsSync(home.lock)) return false;
  const descriptor = openSync(home.lock, "r");
  try {
    return !tryLock(descriptor, { shared: true });
  } finally {
    closeSync(descriptor);
  }
}

function readServerFile(home: HomeLayout): ServerFile | undefined {
  return existsSync(home.server) ? serverFile.parse(JSON.parse(readFileSync(home.server, "utf8"))) : undefined;
}
