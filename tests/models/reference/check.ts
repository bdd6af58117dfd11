/**
 * Compares the importer with transformers and sentence-transformers, on published models and a tiny one of each family.
 *
 *   PYTHON=/path/to/python node tests/models/reference/check.ts [--record]
 *
 * That Python needs sentence-transformers and transformers 5. `--record` also saves the reference's answers for the tests.
 */
import { execFileSync } from "node:child_process";
import { globSync } from "node:fs";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pullModel } from "../../../native-host/models/pull/index.ts";
import { testModelId } from "../../support/test-model.ts";
import { tinyEncoderFiles, tinyEncoders } from "../tiny-encoders.ts";
import { tinyModelFiles, tinyModels, writeFiles } from "../tiny-models.ts";
import { prompts } from "../tiny-tokenizers.ts";
import { compareVectors, compareWithReference, leastCosine } from "./agreement.ts";

await using scratch = await mkdtempDisposable(join(tmpdir(), "roost-importer-"));
const named = (sources) => Object.fromEntries(sources.map((source) => [basename(source).toLowerCase(), source]));
const written = (family, filesOf) =>
  Object.keys(family).map((name) => writeFiles(join(scratch.path, name), filesOf(name)));
const models = named([
  "HuggingFaceTB/SmolLM2-135M-Instruct",
  "ibm-granite/granite-4.0-350m",
  ...written(tinyModels, tinyModelFiles),
]);
const encoders = named([
  "sentence-transformers/all-MiniLM-L6-v2",
  "intfloat/e5-small-v2",
  ...written(tinyEncoders, tinyEncoderFiles),
]);

const reference = JSON.parse(
  execFileSync(process.env.PYTHON ?? "python3", [join(import.meta.dirname, "reference.py")], {
    input: JSON.stringify({ models, encoders, prompts }),
    encoding: "utf8",
  }),
);
if (process.argv.includes("--record")) {
  const tested = [testModelId, ...Object.keys({ ...tinyModels, ...tinyEncoders })].map((name) => [
    name,
    reference[name],
  ]);
  await writeFile(
    join(import.meta.dirname, "answers.json"),
    `${JSON.stringify(Object.fromEntries(tested), null, 2)}\n`,
  );
}

async function compareAll(sources, compare, agrees) {
  const table = {};
  for (const [name, source] of Object.entries(sources)) {
    const folder = join(scratch.path, "imported", name);
    await pullModel({ source, folder, env: process.env, onProgress() {} });
    table[name] = await compare(globSync(join(folder, "*/*.gguf"))[0], prompts, reference[name]);
    if (table[name].wrongTokens > 0 || !agrees(table[name])) process.exitCode = 1;
  }
  console.table(table);
}
await compareAll(
  models,
  compareWithReference,
  (found) => found.wrongText === 0 && found.sameClearChoice === found.clear,
);
await compareAll(encoders, compareVectors, (found) => found.leastCosine > leastCosine);
