import { type Command, Option } from "commander";
import type { RoostClient } from "../client/index.ts";
import { heldRemark, quietTime, watchedPlace } from "../client/watcher-wording.ts";
import { responsiveness, watcherRoutes as routes, type Watcher, type WatcherChange } from "../contracts/watchers.ts";
import { fromHere } from "./chat/open.ts";
import type { Machine } from "./machine.ts";
import { agentOption, findAgent, shortId } from "./names.ts";
import { columns, type Output, oneLine, type Told } from "./output.ts";
import { readPrompt } from "./piped-text.ts";
import { subcommandsOf } from "./subcommands.ts";
import {
  addListCommand,
  addTriggerCommands,
  describeTrigger,
  findTrigger,
  reportOf,
  stateOf,
  type TriggerCommands,
  unlessServed,
  type WorkOptions,
  withReportOptions,
  withWorkOptions,
  workOf,
} from "./triggers.ts";

type Options = WorkOptions &
  Pick<WatcherChange, "recursive" | "responsiveness" | "name" | "instructions"> & { watch?: string };

const kind: TriggerCommands<Watcher> = {
  noun: "watcher",
  command: "roost watchers",
  list: async (client) => (await client.call(routes.list, {})).data,
  about: (watcher) => [
    ["Watches", watchedPlace(watcher)],
    ["Runs", `after ${quietTime(watcher.responsiveness)} of quiet`],
    ["Error", watcher.error ?? ""],
    ["Note", [watcher.notice, heldRemark(watcher)].filter(Boolean).join(" ")],
  ],
  setPaused: (client, id, paused) => client.call(paused ? routes.pause : routes.resume, { params: { id } }),
  run: (client, id) => client.call(routes.run, { params: { id } }),
  runs: (client, id, query) => client.call(routes.runs, { params: { id }, query }),
  remove: (client, id) => client.call(routes.remove, { params: { id } }),
};

const shown = (value: Watcher, note = ""): Told => ({ value, text: describeTrigger(kind, value) + note });

function withWatcherOptions(command: Command): Command {
  const tiers = responsiveness.options;
  const waits = `waits for ${tiers.map(quietTime).join(", ")} of quiet; balanced at first`;
  command
    .option("-r, --recursive", "also watch its subfolders")
    .addOption(new Option("--responsiveness <tier>", waits).choices(tiers));
  return withReportOptions(withWorkOptions(command));
}

async function fieldsOf(client: RoostClient, options: Options): Promise<WatcherChange> {
  const { recursive, responsiveness } = options;
  return { ...(await workOf(client, options)), ...reportOf(options), recursive, responsiveness };
}

function describeAll(all: Watcher[]): string {
  if (!all[0]) return "There are none. Make one with `roost watchers add`.";
  const rows = all.map((one) => [
    shortId(one.id),
    oneLine(one.name, 40),
    oneLine(watchedPlace(one)),
    one.error && !one.paused ? "Error" : stateOf(one),
  ]);
  return columns([["ID", "NAME", "WATCHES", "STATE"], ...rows]);
}

export function addWatcherCommands(program: Command, machine: Machine): void {
  const watchers = program
    .command("watchers")
    .description("have an agent do something when a folder changes")
    .addHelpText("after", '\nExample:\n  roost watchers add Scans ~/Scans "Write a summary beside each new file"');
  const subcommands = subcommandsOf(watchers, machine);
  const { add, tell } = subcommands;

  addListCommand(subcommands, kind, describeAll);

  withWatcherOptions(add("add", "make a watcher"))
    .argument("<name>")
    .argument("<path>", "the folder to watch, and to work in unless --folder names another")
    .argument("[instructions...]", "what the agent is told; or pipe them in")
    .option(...agentOption)
    .action(async (name: string, path: string, words: string[], options: Options) => {
      const [instructions, note] = [await readPrompt(words), unlessServed(machine)];
      await tell(options, async (client) => {
        const agent_id = options.agent && (await findAgent(client, options.agent)).id;
        const body = { ...(await fieldsOf(client, options)), name, folder: fromHere(path), instructions, agent_id };
        return shown(await client.call(routes.create, { body }), note);
      });
    });

  withWatcherOptions(add("edit", "change a watcher; --allow replaces its list"))
    .argument("<watcher>", "its name or id")
    .option("--no-recursive", "leave out its subfolders")
    .option("--watch <path>", "another folder to watch")
    .option("--name <name>")
    .option("--instructions <text>")
    .action((given: string, { watch, name, instructions, ...options }: Options) =>
      tell(options, async (client) => {
        const params = { id: (await findTrigger(client, kind, given)).id };
        const body = { ...(await fieldsOf(client, options)), name, instructions, folder: watch && fromHere(watch) };
        return shown(await client.call(routes.change, { params, body }));
      }),
    );

  add("skip", "take the folder as it is now, without a run for what has changed")
    .argument("<watcher>", "its name or id")
    .action((given: string, output: Output) =>
      tell(output, async (client) => {
        const params = { id: (await findTrigger(client, kind, given)).id };
        return shown(await client.call(routes.skip, { params }));
      }),
    );

  addTriggerCommands(subcommands, kind, machine);
}
