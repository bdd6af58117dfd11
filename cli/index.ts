import { Command, CommanderError } from "commander";
import { toRoostError } from "../contracts/errors.ts";
import { addCommands } from "./groups.ts";
import type { Machine } from "./machine.ts";
import { printable, toJson } from "./output.ts";

const epilogue = `
Environment:
  ROOST_HOME        where everything is kept (default ~/.roost)
  ROOST_MODELS_DIR  where models are kept (default: models in the home)
  ROOST_PORT        the server's port (default 1337)

Exit codes: 0 success, 1 failure, 2 wrong usage, 3 not running (status), 4 the agent waits for you, 130 interrupted`;

/** Runs one command line, and sets the exit code. */
export async function runCli(args: string[], machine: Machine): Promise<void> {
  const program = new Command("roost")
    .description("A home for personal AI agents on your own machine")
    .version(machine.version)
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("after", epilogue)
    .exitOverride();
  await addCommands(program, machine, args[0]);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (thrown) {
    if (thrown instanceof CommanderError) {
      process.exitCode = thrown.exitCode === 0 ? 0 : 2;
      const error = { code: "invalid_request", message: thrown.message.replace(/^error: /, "") };
      if (thrown.exitCode !== 0 && args.includes("--json")) console.log(JSON.stringify({ error }));
      return;
    }
    const error = toRoostError(thrown);
    if (args.includes("--json")) console.log(toJson({ error }));
    console.error(`roost: ${printable(error.message)}`);
    process.exitCode = error.code === "cancelled" ? 130 : 1;
  }
}
