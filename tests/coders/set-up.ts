import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "../support/folders.ts";

/** Adds `agent.ts` as a coding agent. `threads` reads the prompts that each of its threads has had. */
export async function addTestCoder(roost, id, { env, ...settings } = {}) {
  const store = temporaryFolder();
  const command = { command: process.execPath, args: [fileURLToPath(import.meta.resolve("./agent.ts"))] };
  await roost.api("POST", "/coders", { id, ...command, env: { THREADS: store, ...env }, ...settings });
  const files = () => readdirSync(store).flatMap((name) => (name.startsWith("thread-") ? join(store, name) : []));
  const promptsIn = (file) =>
    readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { files, threads: () => files().map(promptsIn) };
}
