import { Argument, type Command, InvalidArgumentError } from "commander";
import { askServer } from "../client/connect/circumstances.ts";
import {
  blocksOf,
  type Circumstances,
  type ClientId,
  type Connection,
  clients,
  connectionFor,
} from "../client/connect/index.ts";
import { connect, withModels } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { columns, type Output, print } from "./output.ts";

function parseTokens(text: string): number {
  if (!/^[1-9]\d{2,8}$/.test(text)) throw new InvalidArgumentError("Give a number of tokens, such as 32768.");
  return Number(text);
}

/** The stored default is the server's to read, so the name `default` stands in for it. */
async function withoutServer(machine: Machine, named = "default"): Promise<Circumstances> {
  const url = `http://127.0.0.1:${Number(process.env.ROOST_PORT) || 1337}`;
  if (named.includes("/")) return { url, model: named };
  const found = await withModels(machine, async (models) =>
    named === "default" ? (await models.list({})).find(({ kind }) => kind !== "embedding") : models.find({ id: named }),
  );
  return { url, model: named === "default" ? named : (found?.id ?? named), listed: found && { ...found, local: true } };
}

function describe(connection: Connection): string {
  const heading = `${connection.name} with ${connection.model} at ${connection.url}`;
  const blocks = blocksOf(connection).map(({ label, text }) => `# ${label}\n${text}`);
  return [`# ${heading}`, ...blocks, connection.notes.map((note) => `# ${note}`).join("\n")].join("\n\n");
}

export function addConnectCommand(program: Command, machine: Machine): void {
  program
    .command("connect")
    .description("print the settings that point a client at Roost")
    .addArgument(new Argument("[client]", "with none, lists them").choices(Object.keys(clients)))
    .option("--model <model>", "an id from `roost list`, or provider/model; else the default model")
    .option("--context <tokens>", "the context size to tell the client", parseTokens)
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      "\nIt changes none of the client's files.\n\nExample:\n  roost connect codex --model qwen3-8b",
    )
    .action(async (client: ClientId | undefined, options: Output & { model?: string; context?: number }) => {
      if (!client) {
        const data = Object.entries(clients).map(([id, { name, speaks }]) => ({ id, name, speaks }));
        const table = columns([["CLIENT", "NAME", "SPEAKS"], ...data.map(Object.values)]);
        return print(options, { data }, `${table}\n\nRun \`roost connect CLIENT\` for its settings.`);
      }
      const running = machine.server();
      const known = await (running
        ? askServer(connect(machine), options.model)
        : withoutServer(machine, options.model));
      const connection = connectionFor(client, { ...known, context: options.context });
      if (!running) connection.notes.push("Roost is not running. Start it with `roost serve`.");
      print(options, connection, describe(connection));
    });
}
