/** `roost doctor --full`: each part that depends on the machine, put to work. */
import type { Finding } from "../../../contracts/upkeep.ts";
import type { HomeLayout } from "../../home/layout.ts";
import { type Check, runChecks } from "../check.ts";
import { tryAccessibility } from "./accessibility.ts";
import { tryFileEvents } from "./file-events.ts";
import { tryModel } from "./model.ts";
import { trySandbox } from "./sandbox.ts";
import { type Scratch, startScratch } from "./scratch.ts";

export async function runTrials(home: HomeLayout, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const starting = startScratch(home, env);
  const trial = (name: string, run: (scratch: Scratch) => ReturnType<Check["run"]>, fix: string): Check => ({
    name,
    run: () => starting.then(run),
    fix,
  });
  try {
    return await runChecks("trials", [
      trial("A model answers", tryModel, "Update the GPU's driver, or pull the model again."),
      trial("File events", tryFileEvents, "Check that the temporary folder is on a local disk."),
      trial(
        "Sandbox confines",
        trySandbox,
        "Mend the sandbox's warning above, and leave agents' sandboxes off until then.",
      ),
      trial("Accessibility", (scratch) => tryAccessibility(scratch, env), "Run `roost computer check`."),
    ]);
  } finally {
    await starting.then(
      (scratch) => scratch[Symbol.asyncDispose](),
      () => {},
    );
  }
}
