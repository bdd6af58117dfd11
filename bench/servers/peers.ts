import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { freeAddress, Server } from "./server.ts";

const run = promisify(execFile);

const bestLlamaFlags = ["--flash-attn", "off", "--cache-type-k", "q8_0", "--spec-type", "ngram-simple"];
const bestOllamaSettings = { OLLAMA_NUM_PARALLEL: "4", OLLAMA_FLASH_ATTENTION: "0" };

export async function requireProgram(command: string, option: string): Promise<void> {
  // Unlike --version, --help does not call whatever Ollama the owner has running.
  await run(command, ["--help"]).catch(() => {
    throw new Error(`Could not run "${command}". Install it, or name it: npm run bench -- ${option} PATH`);
  });
}

export async function startLlamaServer(command: string, gguf: string, folder: string, tuned: boolean): Promise<Server> {
  const { port, url } = await freeAddress();
  /** It keeps a state across a restart only for a client that saves and restores the slots by hand. */
  const onSlots = (action: string) => async (): Promise<void> => {
    for (const { id } of (await (await fetch(`${url}/slots`)).json()) as { id: number }[]) {
      const body = JSON.stringify({ filename: `slot-${id}` });
      await (await fetch(`${url}/slots/${id}?action=${action}`, { method: "POST", body })).text();
    }
  };
  const server = new Server({
    name: tuned ? "llama-server, best flags" : "llama-server",
    command,
    args: ["--model", gguf, "--port", port, ...(tuned ? [...bestLlamaFlags, "--slot-save-path", folder] : [])],
    env: process.env,
    url,
    model: "bench",
    readyPath: "/health",
    loadsOnDemand: false,
    ...(tuned && { saveState: onSlots("save"), restoreState: onSlots("restore") }),
  });
  await server.start();
  return server;
}

/** It has its own port and models. Its model stays loaded while the other servers take their turns. */
export async function startOllama(command: string, gguf: string, folder: string, tuned: boolean): Promise<Server> {
  const { url } = await freeAddress();
  const env = {
    ...process.env,
    HOME: folder,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: join(folder, "ollama-models"),
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_KEEP_ALIVE: "-1",
    ...(tuned && bestOllamaSettings),
  };
  const name = tuned ? "Ollama, best flags" : "Ollama";
  const server = new Server({
    name,
    command,
    args: ["serve"],
    env,
    url,
    model: "bench",
    readyPath: "/api/version",
    loadsOnDemand: true,
  });
  await server.start();
  const modelfile = join(folder, "Modelfile");
  await writeFile(modelfile, `FROM "${gguf}"\n`);
  await run(command, ["create", "bench", "--file", modelfile], { env });
  return server;
}
