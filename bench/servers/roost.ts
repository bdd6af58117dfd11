import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import OpenAI from "openai";
import { localModelRoutes } from "../../contracts/local-models.ts";
import { health } from "../../contracts/system.ts";
import { packageFile, version } from "../../native-host/installation.ts";
import { launch, type Server } from "./server.ts";

export type Roost = Server & { pid: number; gguf: string; quantization: string };

/** Starts a Roost in a new home that holds only the model pulled from `source`. */
export async function startRoost(source: string, folder: string): Promise<Roost> {
  const home = join(folder, "roost");
  const env = { ...process.env, ROOST_HOME: home, ROOST_FIND_MODELS: "0", ROOST_MODELS_DIR: join(home, "models") };
  const roost = packageFile("bin", "roost.js");
  const pull = spawnSync(process.execPath, [roost, "pull", source], { env, stdio: ["ignore", 2, 2] });
  if (pull.status !== 0) throw new Error(`Could not pull ${source}. Name another: npm run bench -- --model SOURCE`);

  const serve = [roost, "serve", "--port", "0", "--no-open", "--no-download"];
  const { url, pid } = await launch(process.execPath, serve, env, async () => {
    const server: { url: string; pid: number } = JSON.parse(await readFile(join(home, "server.json"), "utf8"));
    const { status } = health.parse(await (await fetch(new URL("/health", server.url))).json());
    return status === "ready" ? server : undefined;
  });
  const apiKey = (await readFile(join(home, "token"), "utf8")).trim();
  const client = new OpenAI({ baseURL: new URL("/v1", url).href, apiKey, maxRetries: 0 });
  const [model] = localModelRoutes.list.response.parse(await client.get(localModelRoutes.list.path)).data;
  if (!model) throw new Error(`Roost lists no model after pulling ${source}.`);
  return { name: `Roost ${version}`, client, model: model.id, pid, gguf: model.path, quantization: model.quantization };
}
