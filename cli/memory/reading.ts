import { Option } from "commander";
import { searchMemories } from "../../client/memory-search.ts";
import { describeConsolidation, describeSearch, kindNames } from "../../client/memory-wording.ts";
import { type Agent, agentRoutes } from "../../contracts/agents.ts";
import { type MemoryKind, type MemoryOverview, memoryKind, memoryRoutes as routes } from "../../contracts/memory.ts";
import { plural } from "../../contracts/plural.ts";
import { settingsRoutes } from "../../contracts/settings.ts";
import type { Caller } from "../connection.ts";
import { findAgent, shortId } from "../names.ts";
import { columns, localTime, type Output, oneLine, printable } from "../output.ts";
import { type Subcommands, wholeNumber } from "../subcommands.ts";
import { describeEntries, describeInFull, findEntry } from "./entries.ts";
import { agentFlag, agentIdOf, scopeOf, type Whose } from "./whose.ts";

type Filter = Whose & { kind?: string; limit: number };

const kindOption = (description: string): Option =>
  new Option("--kind <kind>", description).choices(Object.values(kindNames));

const kindOf = ({ kind }: Filter): MemoryKind | undefined => memoryKind.options.find((one) => kindNames[one] === kind);

async function agentsOf(client: Caller, { agent }: Whose): Promise<Agent[]> {
  return agent === undefined ? (await client.call(agentRoutes.list, {})).data : [await findAgent(client, agent)];
}

function describeOverview({ totals, search, waiting, failed, consolidations: [latest] }: MemoryOverview): string {
  const counts = [
    ["Facts", `${totals.facts}${totals.superseded > 0 ? `, and ${totals.superseded} superseded` : ""}`],
    ["Summaries", String(totals.episodes)],
    ["Messages", String(totals.messages)],
    ["Set aside", String(totals.set_aside)],
  ];
  const lines = [
    describeSearch(search),
    waiting > 0 && `Facts are still to be noted from ${plural(waiting, "conversation")}.`,
    latest &&
      `Consolidated ${localTime(latest.at)}${latest.undone ? ", and undone" : ""}: ${describeConsolidation(latest)}`,
    ...failed.flatMap(({ id, name, session_id, distillation }) => [
      oneLine(`Gave up on "${name}". ${distillation.reason ?? ""}`),
      `  Try again with: roost memory save ${session_id ? shortId(id) : id}`,
    ]),
  ];
  return `${columns(counts)}\n\n${lines.filter(Boolean).join("\n")}`;
}

export function addReadingCommands({ add, tell }: Subcommands): void {
  add("status", "show the totals, and how search, distillation and consolidation stand", { isDefault: true })
    .option(agentFlag, "only one agent's")
    .action((options: Whose) =>
      tell(options, async (client) => {
        const value = await client.call(routes.overview, { query: { agent_id: await agentIdOf(client, options) } });
        const { enabled } = (await client.call(settingsRoutes.read, {})).memory;
        return { value, text: `${describeOverview(value)}${enabled ? "" : "\nMemory is turned off in Settings."}` };
      }),
    );

  add("search", "find memories by words, meaning, speaker and date, best first")
    .argument("<words...>")
    .option(agentFlag, "only one agent's")
    .option("-p, --project <project>", "also what other agents share in this project")
    .option("--audience <who>", "person:NAME or group:NAME, in place of what was said with you")
    .addOption(kindOption("only one kind"))
    .option("--limit <number>", "the most to show", wholeNumber, 10)
    .action((words: string[], options: Filter) =>
      tell(options, async (client) => {
        const agents = await agentsOf(client, options);
        const { project_id, audience } = await scopeOf(client, options);
        const question = { query: words.join(" "), kind: kindOf(options), limit: options.limit, project_id, audience };
        const value = await searchMemories(
          client,
          agents.map(({ id }) => id),
          question,
        );
        if (value.notice && !options.json) console.error(printable(value.notice));
        const entries = value.data.map((hit) => ({ ...hit, id: hit.memory_id }));
        return { value, text: describeEntries(entries, agents) || "Nothing matches. Try other words." };
      }),
    );

  add("list", "list memories, newest first")
    .alias("ls")
    .option(agentFlag, "only one agent's")
    .addOption(kindOption("facts if absent, or with --set-aside all kinds"))
    .option("--set-aside", "those that consolidation has set aside")
    .option("--limit <number>", "the most to show", wholeNumber, 20)
    .option("--offset <number>", "how many to skip", wholeNumber, 0)
    .action((options: Filter & { setAside?: boolean; offset: number }) =>
      tell(options, async (client) => {
        const { setAside: set_aside, limit, offset } = options;
        const kind = kindOf(options) ?? (set_aside ? undefined : "fact");
        const agent_id = await agentIdOf(client, options);
        const value = await client.call(routes.list, { query: { agent_id, kind, set_aside, limit, offset } });
        const listed = describeEntries(value.data, await agentsOf(client, options));
        const more = value.data.length === limit ? `\nFor older ones, add --offset ${offset + limit}.` : "";
        const none = set_aside ? "Nothing is set aside." : `There is no such ${kindNames[kind ?? "fact"]} yet.`;
        return { value, text: listed ? listed + more : none };
      }),
    );

  add("show", "print one memory in full, and where it was said")
    .argument("<memory>", "an id from `roost memory list` or `search`")
    .action((given: string, output: Output) =>
      tell(output, async (client) => {
        const value = await findEntry(client, given);
        return { value, text: describeInFull(value, (await findAgent(client, value.agent_id)).name) };
      }),
    );
}
