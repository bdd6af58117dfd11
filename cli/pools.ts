import type { Command } from "commander";
import { type Pool, poolRoutes as routes } from "../contracts/pools.ts";
import type { Machine } from "./machine.ts";
import { columns, type Output, oneLine, type Told } from "./output.ts";
import { subcommandsOf, wholeNumber } from "./subcommands.ts";

type Options = Output & { firstToken?: number };

function describe(all: Pool[]): string {
  const rows = all.flatMap(({ model, health }) =>
    health.map((one, at) => [
      at === 0 ? model : "",
      oneLine(one.model),
      String(one.chats),
      oneLine(one.error ?? "well", 120),
    ]),
  );
  return rows[0]
    ? columns([["POOL", "MEMBER", "CHATS", "HEALTH"], ...rows])
    : "There are none. Make one with `roost pools add`.";
}

const shown = (value: Pool): Told => ({ value, text: describe([value]) });
const firstToken = [
  "--first-token <seconds>",
  "pass over a member that has written nothing by then; 300 at first",
  wholeNumber,
] as const;

export function addPoolCommands(program: Command, machine: Machine): void {
  const pools = program
    .command("pools")
    .description("give several back ends one model name")
    .addHelpText("after", "\nExample:\n  roost pools add coder workstation/qwen3-8b vllm/Qwen/Qwen3-8B");
  const { add, tell } = subcommandsOf(pools, machine);

  add("list", "list the pools and their members", { isDefault: true })
    .alias("ls")
    .action((output: Output) =>
      tell(output, (client) => client.call(routes.list, {}).then((value) => ({ value, text: describe(value.data) }))),
    );
  add("add", "make the model pool/NAME")
    .argument("<name>")
    .argument("<members...>", "the same model on each back end")
    .option(...firstToken)
    .action((name: string, members: string[], options: Options) =>
      tell(options, (client) =>
        client.call(routes.create, { body: { name, members, first_token_seconds: options.firstToken } }).then(shown),
      ),
    );
  add("edit", "change a pool")
    .argument("<name>")
    .argument("[members...]", "in place of those that it has")
    .option(...firstToken)
    .action((name: string, members: string[], options: Options) => {
      const body = { members: members[0] ? members : undefined, first_token_seconds: options.firstToken };
      return tell(options, (client) => client.call(routes.change, { params: { name }, body }).then(shown));
    });
  add("check", "check each member now")
    .argument("<name>")
    .action((name: string, output: Output) =>
      tell(output, (client) => client.call(routes.check, { params: { name } }).then(shown)),
    );
  add("rm", "delete a pool; its members stay")
    .argument("<name>")
    .action((name: string, output: Output) =>
      tell(output, async (client) => ({
        value: await client.call(routes.remove, { params: { name } }),
        text: `Deleted ${oneLine(name)}.`,
      })),
    );
}
