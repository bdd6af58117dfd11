/** `node bench/forced-calls.ts [COUNT] [GGUF]`: are forced tool calls valid, and what does their grammar cost? */
import { mkdtempDisposableSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import type { LocalModel } from "../contracts/local-models.ts";
import type { ModelRequest } from "../contracts/model-port.ts";
import { createEngine } from "../native-host/engine/index.ts";
import { forcedCalls, judge } from "../tests/engine/forced-calls.ts";
import { testModelFile } from "../tests/support/test-model.ts";

const [count = "200", path = await testModelFile()] = process.argv.slice(2);
using folder = mkdtempDisposableSync(join(tmpdir(), "roost-bench-"));
const engine = createEngine({
  findModel: async (id) => ({ id, path, size_bytes: statSync(path).size }) as LocalModel,
  home: { engineSettings: join(folder.path, "engine.json"), promptCache: join(folder.path, "prompt-cache") },
  env: process.env,
  log: pino({ level: "warn" }),
});

const verdicts = { valid: 0, "cut off": 0, invalid: 0 };
const paces = { held: [] as number[], free: [] as number[] };

async function run(request: Omit<ModelRequest, "model">) {
  const chunks = await Array.fromAsync(engine.generate({ ...request, model: "model" }));
  const finish = chunks.find((chunk) => chunk.type === "finish");
  const steps = (finish?.usage.output_tokens ?? 0) - 1;
  return { chunks, pace: (finish?.timings?.decode_ms ?? 0) / steps, steps };
}

for (const [index, request] of (await forcedCalls(Number(count))).entries()) {
  const { chunks, pace } = await run(request);
  const verdict = judge(request, chunks);
  verdicts[verdict]++;
  if (verdict === "invalid") console.log(JSON.stringify({ request, chunks }));
  if (index % 5 !== 0) continue;
  // As long a prompt, with no grammar.
  const length = chunks.find((chunk) => chunk.type === "start")?.input_tokens ?? 0;
  const free = await run({
    messages: [],
    raw: { prompt: " one".repeat(length) },
    temperature: request.temperature,
    max_tokens: 32,
  });
  if (free.steps === 0) continue;
  paces.held.push(pace);
  paces.free.push(free.pace);
}
await engine.close();

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]?.toFixed(1);
console.log(verdicts);
console.log(`Median ms a token: ${median(paces.held)} with the grammar, ${median(paces.free)} without.`);
process.exitCode = verdicts.invalid > 0 ? 1 : 0;
