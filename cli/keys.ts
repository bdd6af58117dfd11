import { type Command, InvalidArgumentError } from "commander";
import { type AccessKey, trustRoutes as routes, type Scope, scope, scopeMeanings } from "../contracts/trust.ts";
import { withServer } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { idOf } from "./names.ts";
import { columns, type Output, print } from "./output.ts";

const unitMs = { m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseExpiry(text: string): string {
  const [, count, unit] = /^(\d{1,5})([mhd])$/.exec(text) ?? [];
  const time = count ? Date.now() + Number(count) * unitMs[unit as "d"] : /^\d{4}-/.test(text) && Date.parse(text);
  if (!time) throw new InvalidArgumentError("Give a span such as 90m, 12h or 30d, or a date such as 2030-01-31.");
  return new Date(time).toISOString();
}

function parseScopes(text: string, earlier: Scope[] = []): Scope[] {
  const { data } = scope.array().safeParse(text.split(","));
  if (!data) throw new InvalidArgumentError(`The scopes are ${scope.options.join(", ")}.`);
  return [...earlier, ...data];
}

function parseRate(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a number of requests a minute.");
  return Number(text);
}

const toMinute = (time: string | null): string => (time ? `${time.slice(0, 16)}Z` : "never");

function keyTable(keys: AccessKey[]): string {
  return columns([
    ["ID", "NAME", "KEY", "SCOPES", "LAST USED", "EXPIRES"],
    ...keys.map(({ id, name, hint, scopes, last_used_at, expires_at }) => [
      id,
      name,
      `…${hint}`,
      scopes.join(","),
      toMinute(last_used_at),
      expires_at && Date.parse(expires_at) <= Date.now() ? "expired" : toMinute(expires_at),
    ]),
  ]);
}

export function addKeyCommands(program: Command, machine: Machine): void {
  const keys = program.command("keys").description("manage the access keys that other programs and machines use");
  const scopes = columns(Object.entries(scopeMeanings).map(([name, meaning]) => [`  ${name}`, meaning]));
  keys
    .command("create")
    .description("make a key and print it, this once")
    .argument("<name>", "who or what it is for")
    .option("--scope <scopes>", "what it may do besides `models`, with commas between", parseScopes)
    .option("--expires <when>", "a span such as 30d, or a date", parseExpiry)
    .option("--rate <number>", "requests a minute, in place of the general limit", parseRate)
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      `\nScopes:\n${scopes}\n\nExample:\n  roost keys create laptop --scope providers --expires 30d`,
    )
    .action(async (name: string, options: Output & { scope?: Scope[]; expires?: string; rate?: number }) => {
      const body = { name, scopes: options.scope, expires_at: options.expires, requests_per_minute: options.rate };
      const made = await withServer(machine, (client) => client.call(routes.createKey, { body }));
      print(options, made, made.key);
      if (!options.json) console.error(`Copy it now: it is not shown again. Scopes: ${made.scopes.join(", ")}.`);
    });

  keys
    .command("list")
    .alias("ls")
    .description("list the keys and when each was last used")
    .option("--json", "print JSON")
    .action(async (output: Output) => {
      const { data } = await withServer(machine, (client) => client.call(routes.listKeys, {}));
      print(
        output,
        { data },
        data.length > 0 ? keyTable(data) : "There are no keys yet. See `roost keys create --help`.",
      );
    });

  keys
    .command("revoke")
    .description("make a key stop working")
    .argument("<key>", "an id or a name from `roost keys list`")
    .option("--json", "print JSON")
    .action((given: string, output: Output) =>
      withServer(machine, async (client) => {
        const id = idOf((await client.call(routes.listKeys, {})).data, given, "keys");
        await client.call(routes.revokeKey, { params: { id } });
        print(output, { revoked: id }, `Revoked ${given}.`);
      }),
    );
}
