import { text as readText } from "node:stream/consumers";
import type { Command } from "commander";
import { parse, stringify } from "yaml";
import { readCurrent } from "../client/config/current.ts";
import { type Plan, planConfig, type Step } from "../client/config/plan.ts";
import { scrubbed } from "../client/config/secrets.ts";
import { type Config, config, mostConfigBytes } from "../contracts/config.ts";
import { parseInput, RoostError, toRoostError } from "../contracts/errors.ts";
import { plural } from "../contracts/plural.ts";
import { providerRoutes } from "../contracts/providers.ts";
import { withoutPrivacyLists } from "../contracts/settings.ts";
import { confirm, yesOption } from "./confirm.ts";
import { withServer } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { openFile } from "./open-file.ts";
import { type Output, oneLine, spelledOut, toJson } from "./output.ts";
import { subcommandsOf } from "./subcommands.ts";

async function readConfig(path: string): Promise<Config> {
  const file = path === "-" ? new Blob([await readText(process.stdin)]) : await openFile(path);
  try {
    if (file.size > mostConfigBytes) throw new Error(`It is larger than ${mostConfigBytes / 1e6} MB.`);
    return parseInput(config, parse(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer())) ?? {});
  } catch (thrown) {
    // The rest of YAML's message quotes the line, which may hold a key.
    const why = (thrown as Error).message.split("\n")[0]?.replace(/[:.]$/, "");
    throw new RoostError("invalid_request", `${path} cannot be used: ${why}. Nothing was changed.`);
  }
}

/** In full, since a shared file can give an agent instructions and rights. */
function describeStep({ action, subject, changes }: Step): string {
  const lines = changes.map(
    ({ field, from, to }) => `    ${field}: ${from === undefined ? "" : `${toJson(from)} → `}${toJson(to)}`,
  );
  return spelledOut([`${action === "add" ? "Add" : "Change"} ${oneLine(subject)}`, ...lines].join("\n"));
}

function describePlan({ steps, problems }: Plan): string {
  const refusal = problems[0] ? ["It cannot be applied yet:", ...problems.map((text) => `    ${oneLine(text)}`)] : [];
  return [...steps.map(describeStep), ...refusal].join("\n") || "Nothing would change.";
}

export function addConfigCommands(program: Command, machine: Machine): void {
  const parent = program.command("config").description("settings, agents and schedules as one file, without secrets");
  const { add, tell } = subcommandsOf(parent, machine);

  add("export", "print them as YAML").action((options: Output) =>
    withServer(machine, async (client) => {
      const { config: current } = await readCurrent(client);
      const value = scrubbed({ ...current, settings: withoutPrivacyLists(current.settings ?? {}) }, (path) =>
        console.error(`roost: Left what looks like a secret out of ${oneLine(path)}.`),
      );
      process.stdout.write(
        options.json ? `${toJson(value, 2)}\n` : stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 }),
      );
    }),
  );

  add("plan <file>", "show what a file would change; exits with 1 if it cannot be applied").action(
    async (path: string, options: Output) => {
      const file = await readConfig(path);
      await tell(options, async (client) => {
        const value = await planConfig(client, file);
        if (value.problems[0]) process.exitCode = 1;
        return { value, text: describePlan(value) };
      });
    },
  );

  add("apply <file>", "show that, ask, and make the changes; nothing is deleted")
    .option(...yesOption)
    .action(async (path: string, options: Output & { yes?: boolean }) => {
      const file = await readConfig(path);
      await tell(options, async (client) => {
        const value = await planConfig(client, file);
        if (value.problems[0]) process.exitCode = 1;
        if (value.problems[0] || !value.steps[0]) return { value, text: describePlan(value) };
        console.error(describePlan(value));
        if (!options.yes) await confirm("Apply this?", "Nothing was changed");
        for (const { subject, apply } of value.steps) {
          await apply().catch((thrown: unknown) => {
            const { code, message } = toRoostError(thrown);
            throw new RoostError(
              code,
              `${subject}: ${message} The steps before it were made. Mend the file, and apply it again.`,
            );
          });
        }
        const added = new Set(value.steps.flatMap(({ action, subject }) => (action === "add" ? subject : [])));
        const keyless = (await client.call(providerRoutes.list, {})).data.filter(
          ({ id, has_key }) => !has_key && added.has(`provider ${id}`),
        );
        const advice = keyless.map(({ id }) => `If ${id} needs a key, give it to \`roost secret set provider/${id}\`.`);
        return { value, text: [`Made ${plural(value.steps.length, "change")}.`, ...advice].join("\n") };
      });
    });
}
