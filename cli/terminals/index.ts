import type { Command } from "commander";
import type { RoostClient } from "../../client/index.ts";
import { shellRemark } from "../../client/terminal-wording.ts";
import { toRoostError } from "../../contracts/errors.ts";
import { terminalRoutes as routes, type Terminal } from "../../contracts/terminals.ts";
import { fromHere } from "../chat/open.ts";
import { confirm, yesOption } from "../confirm.ts";
import { connect } from "../connection.ts";
import type { Machine } from "../machine.ts";
import { findChat, pick, shortId } from "../names.ts";
import { columns, type Output, oneLine, print } from "../output.ts";
import { subcommandsOf } from "../subcommands.ts";
import { attach, ownSize, requireTty } from "./attach.ts";

const which = ["<terminal>", "its name or id"] as const;

async function findTerminal(client: RoostClient, given: string): Promise<Terminal> {
  return pick((await client.call(routes.list, {})).data, given, "terminal", "`roost terminals` lists them.");
}

function describeAll(all: Terminal[]): string {
  if (!all[0]) return "There are none. Open one with `roost terminals new`.";
  const rows = all.map((one) => [
    shortId(one.id),
    oneLine(one.name),
    shellRemark(one),
    one.session_id ? shortId(one.session_id) : "",
    oneLine(one.folder),
  ]);
  return columns([["ID", "NAME", "STATE", "CHAT", "FOLDER"], ...rows]);
}

async function use(client: RoostClient, { id }: Terminal): Promise<void> {
  const exit_code = await attach(client, id);
  if (exit_code === null) return console.error(`Detached. \`roost terminals attach ${shortId(id)}\` goes back.`);
  console.error(`${shellRemark({ state: "exited", exit_code })}.`);
  process.exitCode = exit_code;
}

export function addTerminalCommands(program: Command, machine: Machine): void {
  const terminals = program
    .command("terminals")
    .description("use shells that keep running in Roost")
    .addHelpText("after", "\nCtrl+] leaves a terminal, which keeps running.");
  const { add, tell } = subcommandsOf(terminals, machine);

  add("list", "list the terminals", { isDefault: true })
    .alias("ls")
    .action((output: Output) =>
      tell(output, (client) =>
        client.call(routes.list, {}).then((value) => ({ value, text: describeAll(value.data) })),
      ),
    );

  // These two need a server that outlasts the command.
  add("new", "open a terminal, and attach to it")
    .argument("[name]")
    .option("--chat <chat>", "show it beside this chat, and start in its working folder")
    .option("--folder <path>", "where it starts; without a chat, here")
    .option("-d, --detach", "do not attach")
    .action(async (name: string | undefined, options: Output & { chat?: string; folder?: string; detach?: true }) => {
      const { chat, folder = chat ? undefined : "." } = options;
      const client = connect(machine);
      const session_id = chat && (await findChat(client, chat)).id;
      const body = { name, session_id, folder: folder && fromHere(folder), ...ownSize() };
      const terminal = await client.call(routes.create, { body });
      if (options.detach || options.json || !process.stdin.isTTY || !process.stdout.isTTY) {
        print(options, terminal, describeAll([terminal]));
      } else await use(client, terminal);
    });

  terminals
    .command("attach")
    .description("show a terminal here and type into it, with a new shell if its own has ended")
    .argument(...which)
    .action(async (given: string) => {
      requireTty();
      const client = connect(machine);
      const terminal = await findTerminal(client, given);
      if (terminal.state !== "running") {
        await confirm(`${shellRemark(terminal)}. Start a new shell in it?`, "Nothing was started");
        await client.call(routes.restart, { params: { id: terminal.id } });
      }
      await use(client, terminal);
    });

  add("rename", "give a terminal another name")
    .argument(...which)
    .argument("<name>")
    .action((given: string, name: string, output: Output) =>
      tell(output, async (client) => {
        const params = { id: (await findTerminal(client, given)).id };
        const value = await client.call(routes.rename, { params, body: { name } });
        return { value, text: describeAll([value]) };
      }),
    );

  add("close", "close a terminal, and end all that runs in it")
    .argument(...which)
    .option(...yesOption)
    .action((given: string, options: Output & { yes?: true }) =>
      tell(options, async (client) => {
        const { id, name } = await findTerminal(client, given);
        const close = (force?: boolean) => client.call(routes.close, { params: { id }, query: { force } });
        const value = await close(options.yes).catch(async (thrown: unknown) => {
          const { code, message } = toRoostError(thrown);
          if (code !== "conflict") throw thrown;
          await confirm(`${oneLine(message)} Close it?`, `${oneLine(message)} It was not closed`);
          return close(true);
        });
        return { value, text: `Closed ${oneLine(name)}.` };
      }),
    );
}
