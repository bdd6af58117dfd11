import { resolve } from "node:path";
import type { Command } from "commander";
import { leftOutNote } from "../client/storage-wording.ts";
import { formatBytes } from "../contracts/local-models.ts";
import { plural } from "../contracts/plural.ts";
import { type MadeBackup, type NewBackup, storageRoutes } from "../contracts/storage.ts";
import type { ArchiveSummary } from "../contracts/upkeep.ts";
import { connect } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { localTime, type Output, print } from "./output.ts";
import { readSecret } from "./secret-input.ts";

const ask = (): Promise<string> => readSecret("Passphrase or recovery key: ");
const linesOf = (...lines: (string | false | null)[]): string => lines.filter(Boolean).join("\n");

const described = ({ created_at, chats }: ArchiveSummary): string =>
  `backup of ${localTime(created_at)}, with ${plural(chats, "chat")}`;

export const backUp = async (machine: Machine, body: NewBackup): Promise<MadeBackup> =>
  machine.server() ? connect(machine).call(storageRoutes.backUp, { body }) : (await machine.upkeep()).backUp(body, ask);

export function addBackupCommands(program: Command, machine: Machine): void {
  program
    .command("backup [path]")
    .description("write one archive of the home, to a file, a folder or the folder of backups")
    .option("--secrets", "also put in the keys of providers, servers and plugins")
    .option("--json", "print JSON")
    .action(async (given: string | undefined, options: Output & { secrets?: boolean }) => {
      const body = { path: given && resolve(given), secrets: options.secrets };
      const made = await backUp(machine, body);
      const keys = made.encrypted ? "It is encrypted." : options.secrets && "It holds your keys in plain text.";
      const text = `Backed up ${plural(made.chats, "chat")} and the rest of the home to ${made.path} (${formatBytes(made.bytes)}).`;
      print(options, made, linesOf(text, keys ?? false, leftOutNote(made.left_out)));
    });

  program
    .command("restore <file>")
    .description("put a backup in the place of the home, which is set aside")
    .option("--check", "only check that the archive is sound")
    .option("--json", "print JSON")
    .action(async (file: string, options: Output & { check?: boolean }) => {
      const upkeep = await machine.upkeep();
      if (options.check) {
        const found = await upkeep.check(resolve(file), ask);
        return print(options, found, linesOf(`This is a sound ${described(found)}.`, leftOutNote(found.left_out)));
      }
      const done = await upkeep.restore(resolve(file), ask);
      const text = linesOf(
        `Restored the ${described(done)}, into ${machine.home}.`,
        done.set_aside && `What was there is now in ${done.set_aside}.`,
        !done.secrets && "It held no keys. If you had any for providers, servers or plugins, enter them again.",
        leftOutNote(done.left_out),
        "Start it with `roost serve`. Work that was under way, or has fallen due since, will not run again unasked.",
      );
      print(options, done, text);
    });
}
