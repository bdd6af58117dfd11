import type { Command } from "commander";
import type { ModelsCapability } from "../../contracts/host/models.ts";
import { type Output, print } from "../output.ts";
import { modelDetails, modelTable, readyNotice } from "./describe.ts";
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
