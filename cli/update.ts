import type { Command } from "commander";
import { backUp } from "./backup.ts";
import { confirm, yesOption } from "./confirm.ts";
import type { Machine } from "./machine.ts";
import { type Output, oneLine, print } from "./output.ts";
import { stopServer } from "./status.ts";

const listedChanges = 15;

interface Options extends Output {
  check?: boolean;
  from?: string;
  yes?: boolean;
}

async function update(machine: Machine, options: Options): Promise<void> {
  const found = await machine.findUpdate(options.from);
  const state = { installed: machine.version, available: found?.version ?? null, changes: found?.changes ?? [] };
  if (!found) return print(options, { ...state, updated: false }, `Roost ${machine.version} is the newest.`);
  const more = found.changes.length > listedChanges ? [`and ${found.changes.length - listedChanges} more`] : [];
  const news = [
    `Roost ${found.version} is available.`,
    ...[...found.changes.slice(0, listedChanges), ...more].map((line) => `  ${oneLine(line)}`),
  ].join("\n");
  if (options.check) return print(options, { ...state, updated: false }, news);
  await found.verify();
  console.error(news);
  if (!options.yes) await confirm("Back up, stop Roost and install it?", "Nothing was installed");

  // Installing replaces this program's own files, so all that follows it is loaded now.
  const service = await machine.service();
  const { running } = await service.status();
  const backup = machine.hasHome() ? (await backUp(machine, {})).path : null;
  if (backup) console.error(`Backed up to ${backup}.`);
  const served = await stopServer(machine);
  try {
    await found.install();
  } finally {
    if (running) await service.restart();
  }
  const next = running ? " The service has been restarted." : served ? " Start it again with `roost serve`." : "";
  print(
    options,
    { ...state, updated: true, backup, restarted: running },
    `Roost ${found.version} is installed.${next}`,
  );
}

export function addUpdateCommand(program: Command, machine: Machine): void {
  program
    .command("update")
    .description("look for a newer Roost, back up, install it and restart the service")
    .option("--check", "only say whether there is one")
    .option("--from <source>", "a tarball or a git URL, for a Roost that npm installed")
    .option(...yesOption)
    .option("--json", "print JSON")
    .action((options: Options) => update(machine, options));
}
