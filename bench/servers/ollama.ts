import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import OpenAI from "openai";
import { launch, type Server } from "./server.ts";

const run = promisify(execFile);

export async function requireOllama(command: string): Promise<void> {
  // Unlike --version, --help does not call whatever Ollama the owner has running.
  await run(command, ["--help"]).catch(() => {
    throw new Error(`Could not run "${command}". Install Ollama, or name it: npm run bench -- --ollama PATH`);
  });
}

/** Starts an Ollama with its own port and models, and as many slots as there will be streams. */
export async function startOllama(command: string, gguf: string, folder: string, streams: number): Promise<Server> {
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = {
    ...process.env,
    HOME: folder,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: join(folder, "ollama-models"),
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_NUM_PARALLEL: String(streams),
    OLLAMA_KEEP_ALIVE: "-1",
  };
  const { version } = await launch(command, ["serve"], env, async () => {
    return (await (await fetch(`${url}/api/version`)).json()) as { version: string };
  });
  const modelfile = join(folder, "Modelfile");
  await writeFile(modelfile, `FROM "${gguf}"\n`);
  await run(command, ["create", "bench", "--file", modelfile], { env });
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "unused", maxRetries: 0 });
  return { name: `Ollama ${version}`, client, model: "bench" };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
