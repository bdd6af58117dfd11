import type { Command } from "commander";
import { plural } from "../contracts/plural.ts";
import type { Machine } from "./machine.ts";
import { columns, type Output, oneLine, print } from "./output.ts";

export function addDoctorCommand(program: Command, machine: Machine): void {
  program
    .command("doctor")
    .description("check the install, the data and the devices; exits with 1 if there is a fault")
    .option("--full", "also put a model, file events, the sandbox and accessibility to work; it opens a small window")
    .option("--set-aside", "have the next start set aside each store that is damaged")
    .option("--json", "print JSON")
    .action(async (options: Output & { setAside?: boolean; full?: boolean }) => {
      const checks = await (await machine.upkeep()).diagnose(options);
      const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
      const rows = checks.flatMap(({ status, name, detail, fix }) => [
        [status === "fault" ? "FAULT" : status, name, oneLine(detail)],
        ...(fix ? [["", "", `Fix: ${fix}`]] : []),
      ]);
      const summary = `${plural(count("fault"), "fault")}, ${plural(count("warning"), "warning")}.`;
      print(options, { ok: count("fault") === 0, checks }, `${columns(rows)}\n\n${summary}`);
      if (count("fault") > 0) process.exitCode = 1;
    });
}
