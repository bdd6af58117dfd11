/** The command line as a list of what can be typed. A line that begins with "needs" is what has to be. */
import { Command } from "commander";
import { addCommands } from "../../cli/groups.ts";

function* linesOf(command, path) {
  yield path;
  if (command._defaultCommandName) yield `${path} alone runs ${command._defaultCommandName}`;
  for (const [at, { required, variadic, argChoices = [] }] of command.registeredArguments.entries()) {
    yield `${path} argument ${at + 1}`;
    if (variadic) yield `${path} argument ${at + 1} repeated`;
    if (required) yield `needs ${path}: argument ${at + 1}`;
    for (const choice of argChoices) yield `${path} argument ${at + 1} ${choice}`;
  }
  for (const { short, long, required, optional, mandatory, argChoices = [] } of command.options) {
    for (const flag of [short, long].filter(Boolean)) {
      if (!required) yield `${path} ${flag}`;
      if (required || optional) yield `${path} ${flag} VALUE`;
    }
    if (mandatory) yield `needs ${path}: ${long}`;
    for (const choice of argChoices) yield `${path} ${long} ${choice}`;
  }
  for (const inner of command.commands) {
    yield* linesOf(inner, `${path} ${inner.name()}`);
    for (const alias of inner.aliases()) yield `${path} ${alias}`;
  }
}

export async function commandLines() {
  const program = new Command("roost");
  await addCommands(program, {});
  return [...linesOf(program, "roost")].sort();
}

export function brokenCommands(released, current) {
  const [then, now] = [new Set(released), new Set(current)];
  return [
    ...released.filter((line) => !line.startsWith("needs") && !now.has(line)).map((line) => `gone: ${line}`),
    ...current.filter((line) => !then.has(line) && then.has(/^needs (.*):/.exec(line)?.[1])),
  ];
}
