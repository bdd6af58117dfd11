import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InvalidArgumentError, program } from "commander";
import { treeMemory } from "./memory.ts";
import { formatTable, type Row } from "./report.ts";
import { requireOllama, startOllama } from "./servers/ollama.ts";
import { startRoost } from "./servers/roost.ts";
import { type Server, stopServers } from "./servers/server.ts";
import { mostStreams, workloads } from "./workloads.ts";

type Options = { model: string; ollama: string; rounds: number };

const settleMs = 5000;

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Use a whole number above 0.");
  return Number(text);
}

/** Round 0 loads the model and is not counted. Servers take turns going first, so a drift in speed favours none. */
async function measure(servers: Server[], rounds: number): Promise<Row[]> {
  const rows = workloads.map((workload) => ({ ...workload, samples: servers.map((): number[] => []) }));
  for (let round = 0; round <= rounds; round++) {
    console.error(round === 0 ? "Warming up" : `Round ${round} of ${rounds}`);
    for (const { name, tokensPerSecond, samples } of rows) {
      for (const server of round % 2 ? servers : servers.toReversed()) {
        const speed = await tokensPerSecond(server, round);
        console.error(`  ${name}, ${server.name}: ${speed.toFixed(1)} tokens/s`);
        if (round > 0) samples[servers.indexOf(server)]?.push(speed);
      }
    }
  }
  return rows;
}

async function benchmark({ model, ollama, rounds }: Options, folder: string): Promise<void> {
  await requireOllama(ollama);
  const roost = await startRoost(model, folder);
  await sleep(settleMs);
  const idle = treeMemory(roost.pid);
  const servers = [roost, await startOllama(ollama, roost.gguf, folder, mostStreams)];
  const names = servers.map(({ name }) => name);
  const table = formatTable(names, await measure(servers, rounds));
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform} ${process.arch}`;
  console.log(`\n${roost.model} ${roost.quantization} on ${machine}; ${rounds} rounds\n\n${table}\n`);
  console.log(`Roost idle with no model loaded: ${idle.megabytes.toFixed(0)} MB in ${idle.processes} processes`);
}

const options = program
  .name("npm run bench --")
  .description("Measure Roost beside Ollama on one GGUF, through each one's OpenAI API.")
  .option("--model <source>", "anything that `roost pull` takes", "HuggingFaceTB/SmolLM2-135M-Instruct")
  .option("--ollama <path>", "the Ollama program", "ollama")
  .option("--rounds <count>", "measured rounds", parseRounds, 5)
  .parse()
  .opts<Options>();

const folder = await mkdtemp(join(tmpdir(), "roost-bench-"));
// On Ctrl-C, stopping the servers fails the request under way, which leads to the clean-up below.
process.once("SIGINT", stopServers);
try {
  await benchmark(options, folder);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await stopServers();
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
