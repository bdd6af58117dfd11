import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { freeAddress, Server } from "./server.ts";

const run = promisify(execFile);

const bestLlamaFlags = ["--flash-attn", "off", "--spec-type", "ngram-simple"];
const bestOllamaSettings = { OLLAMA_NUM_PARALLEL: "4", OLLAMA_FLASH_ATTENTION: "0" };

export async function requireProgram(command: string, option: string): Promise<void> {
  // Unlike --version, --help does not call whatever Ollama the owner has running.
  await run(command, ["--help"]).catch(() => {
    throw new Error(`Could not run "${command}". Install it, or name it: npm run bench -- ${option} PATH`);
  });
}

export async function startLlamaServer(command: string, gguf: string, tuned: boolean): Promise<Server> {
  const { port, url } = await freeAddress();
  const server = new Server({
    name: tuned ? "llama-server, best flags" : "llama-server",
    tuned,
    command,
    args: ["--model", gguf, "--port", port, ...(tuned ? bestLlamaFlags : [])],
    env: process.env,
    url,
    model: "bench",
    readyPath: "/health",
    loadsOnDemand: false,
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
    tuned,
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
