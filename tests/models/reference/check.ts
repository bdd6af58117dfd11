/**
 * Compares the importer with Hugging Face transformers, on the test model and a tiny model of each family.
 *
 *   PYTHON=/path/to/python node tests/models/reference/check.ts [--record]
 *
 * That Python needs torch and transformers. `--record` also saves the reference's answers for the tests.
 */
import { execFileSync } from "node:child_process";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { prepareImport } from "../../../native-host/models/importer/index.ts";
import { testModelFile, testModelId } from "../../support/test-model.ts";
import { tinyModelFiles, tinyModels, writeFiles } from "../tiny-models.ts";
import { prompts } from "../tiny-tokenizers.ts";
import { compareWithReference } from "./agreement.ts";

await using scratch = await mkdtempDisposable(join(tmpdir(), "roost-importer-"));
const sources: Record<string, string> = { [testModelId]: "HuggingFaceTB/SmolLM2-135M-Instruct" };
const imported: Record<string, string> = { [testModelId]: await testModelFile() };
for (const name of Object.keys(tinyModels)) {
  const files = tinyModelFiles(name);
  const folder = writeFiles(join(scratch.path, name), files);
  const weights = Object.keys(files).filter((file) => file.endsWith(".safetensors"));
  const convert = await prepareImport(folder, name);
  await convert(
    weights.map((file) => join(folder, file)),
    `${folder}.gguf`,
    () => {},
  );
  sources[name] = folder;
  imported[name] = `${folder}.gguf`;
}

const reference = JSON.parse(
  execFileSync(process.env.PYTHON ?? "python3", [join(import.meta.dirname, "reference.py")], {
    input: JSON.stringify({ models: sources, prompts }),
    encoding: "utf8",
  }),
);
if (process.argv.includes("--record")) {
  await writeFile(join(import.meta.dirname, "answers.json"), `${JSON.stringify(reference, null, 2)}\n`);
}

const table: Record<string, unknown> = {};
for (const [name, path] of Object.entries(imported)) {
  const counts = await compareWithReference(path, prompts, reference[name]);
  if (counts.wrongTokens + counts.wrongText > 0 || counts.sameClearChoice < counts.clear) process.exitCode = 1;
  table[name] = counts;
}
console.table(table);
