import { spawnSync } from "node:child_process";
import type { Command } from "commander";
import { describeCoder } from "../client/coder-wording.ts";
import type { RoostClient } from "../client/index.ts";
import { type Coder, type CoderChange, coderRoutes as routes } from "../contracts/coders.ts";
import { RoostError } from "../contracts/errors.ts";
import { addRunCommands } from "./coder-runs.ts";
import type { Machine } from "./machine.ts";
import { columns, type Output, oneLine, type Told } from "./output.ts";
import { readSecret } from "./secret-input.ts";
import { gather, subcommandsOf } from "./subcommands.ts";

interface Options extends Output {
  name?: string;
  roostModels?: boolean;
  roostTools?: boolean;
  env?: string;
  unset?: string[];
}

const withSettings = (command: Command): Command =>
  command
    .option("--name <name>", "how the app calls it")
    .option("--roost-models", "run it on the chat's model, through Roost")
    .option("--no-roost-models", "run it on its own account")
    .option("--roost-tools", "give it Roost's MCP server")
    .option("--no-roost-tools", "take that away")
    .option("--env <variable>", "set a variable of its process. The value is asked for, or piped in")
    .option("--unset <variable>", "remove one", gather);

async function changeOf([command, ...args]: string[], options: Options): Promise<CoderChange> {
  const env: CoderChange["env"] = Object.fromEntries((options.unset ?? []).map((name) => [name, null]));
  if (options.env) env[options.env] = await readSecret(`${options.env}: `);
  const { name, roostModels: roost_models, roostTools: roost_tools } = options;
  return { name, roost_models, roost_tools, ...(command && { command, args }), ...(Object.keys(env)[0] && { env }) };
}

const told = (coder: Coder): Told => ({ value: coder, text: oneLine(`${coder.id}: ${describeCoder(coder)}`) });

async function signIn(client: RoostClient, id: string, wanted: string | undefined): Promise<Told> {
  const params = { id };
  const offered = await client.call(routes.check, { params });
  const method = offered.sign_in.find((one) => one.id === wanted);
  if (wanted === undefined) {
    const rows = offered.sign_in.map((one) => [one.id, one.name, one.description ?? ""].map((text) => oneLine(text)));
    const text = rows[0]
      ? `${columns(rows)}\n\nChoose one: roost coders sign-in ${id} METHOD`
      : "It offers no sign-in.";
    return { value: offered, text };
  }
  if (method?.terminal) {
    const [program = "", ...args] = method.terminal.command;
    const { status } = spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...method.terminal.env } });
    if (status !== 0) throw new RoostError("coder_failed", "Its sign-in did not succeed. Try again.");
  } else {
    for await (const news of client.stream(routes.signIn, { params, body: { method: wanted } }))
      if ("url" in news) console.log(`${oneLine(news.message)}\n${oneLine(news.url)}`);
  }
  return { value: { signed_in: true }, text: oneLine(`Its sign-in has ended. ${method?.description ?? ""}`) };
}

export function addCoderCommands(program: Command, machine: Machine): void {
  const coders = program.command("coders").description("use opencode, Codex, Claude Code and other coding agents");
  const subcommands = subcommandsOf(coders, machine);
  const { add, tell } = subcommands;

  add("list", "list them, and say which are installed", { isDefault: true }).action((options: Output) =>
    tell(options, async (client) => {
      const { data } = await client.call(routes.list, {});
      return { value: data, text: columns(data.map((coder) => [coder.id, oneLine(describeCoder(coder))])) };
    }),
  );
  withSettings(add("add", "add a command that speaks the Agent Client Protocol"))
    .argument("<id>")
    .argument("<command...>", "after --, the program and its arguments")
    .action(async (id: string, words: string[], options: Options) => {
      const body = { id, command: "", ...(await changeOf(words, options)) };
      await tell(options, async (client) => told(await client.call(routes.add, { body })));
    });
  withSettings(add("set", "change how one is started"))
    .argument("<id>")
    .argument("[command...]", "after --, the program and its arguments")
    .action(async (id: string, words: string[], options: Options) => {
      const body = await changeOf(words, options);
      await tell(options, async (client) => told(await client.call(routes.change, { params: { id }, body })));
    });
  add("rm", "remove one, or reset a known one")
    .argument("<id>")
    .action((id: string, options: Output) =>
      tell(options, async (client) => ({
        value: await client.call(routes.remove, { params: { id } }),
        text: "Removed.",
      })),
    );
  add("sign-in", "list its ways to sign in, or use one")
    .argument("<id>")
    .argument("[method]")
    .action((id: string, method: string | undefined, options: Output) =>
      tell(options, (client) => signIn(client, id, method)),
    );
  addRunCommands(subcommands);
}
