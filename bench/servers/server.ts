import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type OpenAI from "openai";
import { spawnTethered } from "../../native-host/processes/tether.ts";

/** A server of the benchmark's own, reached through its OpenAI API. */
export type Server = { name: string; client: OpenAI; model: string };

const children = new Set<ChildProcess>();

/** Starts a server, and polls `probe` until it stops throwing. */
export async function launch<Ready>(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  probe: () => Promise<Ready | undefined>,
): Promise<Ready> {
  const child = spawnTethered(command, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  children.add(child);
  child.once("exit", () => children.delete(child));
  let complaints = "";
  child.stderr?.on("data", (data) => {
    complaints = `${complaints}${data}`.slice(-2000);
  });
  for (const deadline = Date.now() + 60_000; children.has(child) && Date.now() < deadline; await sleep(100)) {
    const ready = await probe().catch(() => undefined);
    if (ready !== undefined) return ready;
  }
  throw new Error(`${[command, ...args].join(" ")} did not start.\n${complaints}`);
}

export async function stopServers(): Promise<void> {
  await Promise.all([...children].map((child) => child.kill() && once(child, "exit")));
}
