import type { Command } from "commander";
import { parseInput } from "../../contracts/errors.ts";
import type { ModelsCapability } from "../../contracts/host/models.ts";
import { hubSearch, repositoryName } from "../../contracts/local-models.ts";
import { type Output, print } from "../output.ts";
import { modelDetails, modelTable, readyNotice } from "./describe.ts";
import { foundReport, searchTable, variantTable } from "./discover.ts";
import { pullWithProgress } from "./pull.ts";

export { reportFirstRun } from "./first-run.ts";

type WithModels = <T>(use: (models: ModelsCapability) => Promise<T>) => Promise<T>;

const pullHelp = `
Examples:
  roost pull Qwen/Qwen3-8B-GGUF                    a sensible quantization, usually Q4_K_M
  roost pull Qwen/Qwen3-8B-GGUF:q8_0               this quantization
  roost pull HuggingFaceTB/SmolLM2-135M-Instruct   safetensors, converted to Q8_0
  roost pull https://example.com/model.gguf        a URL, or a Hugging Face page
  roost pull ~/Downloads/model.gguf                a copy of a file or folder

An interrupted pull resumes when you run it again. HF_TOKEN opens private and
gated repositories, and HF_ENDPOINT names a mirror. While a server is running it
does the download, so it is the server's environment that counts.`;

export function addModelCommands(program: Command, withModels: WithModels): void {
  program
    .command("list")
    .alias("ls")
    .description("list the models on this machine, best first")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  roost list --json | jq -r '.data[].id'")
    .action(async (output: Output) => {
      const data = await withModels((models) => models.list({}));
      print(output, { data }, data.length > 0 ? modelTable(data) : "There are no models yet. See `roost pull --help`.");
    });

  program
    .command("show")
    .description("describe a model")
    .argument("<model>", "an id from `roost list`")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  roost show smollm2-135m-instruct")
    .action(async (id: string, output: Output) => {
      const model = await withModels((models) => models.find({ id }));
      print(output, model, modelDetails(model));
    });

  program
    .command("search")
    .description("search Hugging Face for GGUF models, or list a repository's sizes")
    .argument("<words...>", "words in a model's name, or org/repo")
    .option("--limit <number>", "the most results to show", "20")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExamples:\n  roost search qwen3 8b\n  roost search Qwen/Qwen3-8B-GGUF")
    .action(async (words: string[], options: Output & { limit: string }) => {
      const query = words.join(" ");
      const named = repositoryName.safeParse({ repository: query });
      if (named.success) {
        const listing = await withModels((models) => models.variants(named.data));
        return print(options, listing, variantTable(listing));
      }
      const search = parseInput(hubSearch, { query, limit: options.limit });
      const data = await withModels((models) => models.search(search));
      print(options, { data }, searchTable(data));
    });

  program
    .command("found")
    .description("show the models found in the Hugging Face, Ollama and LM Studio folders, and why any was skipped")
    .option("--json", "print JSON")
    .addHelpText("after", "\nThey are used in place. ROOST_FIND_MODELS=0 turns that off.")
    .action(async (output: Output) => {
      const found = await withModels((models) => models.found({}));
      print(output, found, foundReport(found));
    });

  program
    .command("pull")
    .description("get a model from Hugging Face, a URL, or a file or folder")
    .argument("<source>", "org/repo[:quant], a URL or a path")
    .option("--json", "print the model as JSON")
    .addHelpText("after", pullHelp)
    .action(async (source: string, output: Output) => {
      const model = await withModels((models) => pullWithProgress(models, source));
      print(output, model, readyNotice(model));
    });

  program
    .command("rm")
    .description("delete models from this machine")
    .argument("<model...>", "ids from `roost list`")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  roost rm qwen3-8b:q8_0")
    .action(async (ids: string[], output: Output) => {
      await withModels(async (models) => {
        for (const id of ids) {
          await models.remove({ id });
          if (!output.json) console.log(`Deleted ${id}.`);
        }
      });
      if (output.json) console.log(JSON.stringify({ deleted: ids }, null, 2));
    });
}
