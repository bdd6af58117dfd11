import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import type { HomeLayout } from "./layout.ts";

/**
 * A command that needs a server holds this lock shared. One that started a server for itself takes it alone before it
 * stops that server, so it never stops one under another command.
 */
export async function lockVisits(home: HomeLayout, shared: boolean, onWait?: () => void): Promise<Disposable> {
  const descriptor = openSync(home.visits, "a+", 0o600);
  for (let tries = 0; !tryLock(descriptor, { shared }); tries++) {
    if (tries === 20) onWait?.();
    await sleep(50);
  }
  return { [Symbol.dispose]: () => closeSync(descriptor) };
}
