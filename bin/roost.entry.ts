import { runCli } from "../cli/index.ts";
import { machine } from "./machine.ts";

// The launcher that handed over to this Node has died. Ending as it did keeps `kill -9` on it meaningful.
process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.channel?.unref();

// A reader that went away, as in `roost list | head`, is not a failure.
for (const output of [process.stdout, process.stderr]) output.on("error", () => {});

await runCli(process.argv.slice(2), machine);
