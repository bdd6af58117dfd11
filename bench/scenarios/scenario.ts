import { setTimeout as sleep } from "node:timers/promises";
import type { RowId } from "../rows.ts";
import type { Server } from "../servers/server.ts";

export interface Scenario {
  /** The most rounds that it is worth, for one that takes minutes. */
  mostRounds?: number;
  /** `round` begins every prompt, so each server gets the same text and none has seen it. */
  run(server: Server, round: number, record: (row: RowId, value: number) => void): Promise<void>;
}

/** The moment that a person takes between turns. It is not timed, and every server gets it. */
export const pause = (): Promise<void> => sleep(1000);

/** Kills a server and starts it again with its model loaded. Resolves with how long the start took, in ms. */
export async function restart(server: Server): Promise<number> {
  await pause();
  server.megabytes();
  await server.launch.saveState?.();
  await server.kill();
  const began = performance.now();
  await server.start();
  await server.load();
  await server.launch.restoreState?.();
  return performance.now() - began;
}
