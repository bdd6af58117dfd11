import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import {
  type ActivityExport,
  type ActivityFilter,
  type ActivityRow,
  type ActivityTotals,
  activityKind,
  formatCost,
  locality,
  activityRoutes as routes,
} from "../contracts/activity.ts";
import { plural } from "../contracts/plural.ts";
import { confirm, yesOption } from "./confirm.ts";
import { withServer } from "./connection.ts";
import type { Machine } from "./machine.ts";
import { columns, localTime, type Output, print, spelledOut } from "./output.ts";
import { subcommandsOf } from "./subcommands.ts";

type Options = Output &
  Omit<ActivityFilter, "session_id" | "agent_id"> & { session?: string; agent?: string; match?: string };

const examples = `
Examples:
  roost activity --locality cloud --since 2030-01-01
  roost activity show 42
  roost activity export --manifest > activity.jsonl
  roost activity verify activity.jsonl`;

const longestDetail = 60;

function withFilters(command: Command): Command {
  return command
    .addOption(new Option("--kind <kind>", "only rows of one kind").choices(activityKind.options))
    .addOption(new Option("--locality <where>", "only what stayed here, or what left").choices(locality.options))
    .option("--match <text>", "only those with this in their name or detail")
    .option("--session <id>", "only one chat's")
    .option("--agent <id>", "only one agent's")
    .option("--since <time>", "from this date or ISO time on")
    .option("--until <time>", "before this date or ISO time");
}

function filterOf({ kind, locality, session, agent, since, until, match }: Options): ActivityFilter {
  return { kind, locality, session_id: session, agent_id: agent, since, until, q: match };
}

function cells(row: ActivityRow): string[] {
  const oneLine = (text: string): string => text.replace(/[\s\p{C}]+/gu, " ");
  const unpriced = row.kind === "model" ? "unknown" : "";
  return [
    String(row.seq),
    localTime(row.at),
    row.kind,
    row.locality,
    oneLine(row.name),
    row.outcome,
    row.input_tokens === null ? "" : `${row.input_tokens}+${row.output_tokens}`,
    row.cost_usd === null ? unpriced : formatCost(row.cost_usd),
    oneLine(row.detail ?? row.error ?? row.purpose ?? "").slice(0, longestDetail),
  ];
}

function summary({ input_tokens, output_tokens, cost_usd, unpriced_calls, ...counts }: ActivityTotals): string {
  const unpriced = unpriced_calls > 0 ? ` (calls without one: ${unpriced_calls})` : "";
  return [
    `Model calls: ${counts.model_calls}. Tool runs: ${counts.tool_runs}. Cloud requests: ${counts.cloud_requests}.`,
    `Tokens: ${input_tokens} in, ${output_tokens} out.`,
    `Cost: ${cost_usd === null ? "unknown" : formatCost(cost_usd) + unpriced}.`,
  ].join(" ");
}

export function addActivityCommands(program: Command, machine: Machine): void {
  const activity = program
    .command("activity")
    .description("show model calls, tool runs, approvals and outbound requests")
    .addHelpText("after", examples);

  withFilters(activity.command("list", { isDefault: true }))
    .description("show the latest rows, and the totals of all that match")
    .option("--limit <number>", "the most rows to show", Number, 20)
    .option("--json", "print JSON")
    .action((options: Options & { limit: number }) =>
      withServer(machine, async (client) => {
        const query = filterOf(options);
        const page = await client.call(routes.list, { query: { ...query, limit: options.limit } });
        const totals = await client.call(routes.totals, { query });
        const heading = ["ROW", "TIME", "KIND", "WHERE", "NAME", "OUTCOME", "TOKENS", "COST", "DETAIL"];
        const text = `${columns([heading, ...page.data.toReversed().map(cells)])}\n\n${summary(totals)}`;
        print(options, { ...page, totals }, page.data.length > 0 ? text : "There is no such activity yet.");
      }),
    );

  const { add, tell } = subcommandsOf(activity, machine);
  add("show <row>", "print what a request sent and received").action((seq: string, options: Output) =>
    tell(options, async (client) => {
      const value = await client.call(routes.content, { params: { seq } });
      const { url, sent, status, received } = value;
      const parts = [`Sent to ${url}`, sent, received !== null && `Received with status ${status}`, received];
      return { value, text: spelledOut(parts.filter(Boolean).join("\n\n")) };
    }),
  );

  withFilters(activity.command("export"))
    .description("print the rows, oldest first")
    .addOption(new Option("--format <format>", "JSON lines by default").choices(["jsonl", "csv", "markdown"]))
    .option("--content", "with what was sent and received")
    .option("--manifest", "end JSON lines with what `verify FILE` needs")
    .action(({ format, content, manifest, ...options }: Options & Partial<ActivityExport>) =>
      withServer(machine, async (client) => {
        const lines = await client.download(routes.export, {
          query: { ...filterOf(options), format, content, manifest },
        });
        await pipeline(lines ?? [], process.stdout, { end: false });
      }),
    );

  add("clear", "delete what was sent and received, and record that")
    .option("--rows", "the rows too")
    .option("--before <date>", "only what is older than this day, in UTC")
    .option(...yesOption)
    .action(async ({ rows, before, yes, ...output }: Output & { rows?: boolean; before?: string; yes?: boolean }) => {
      const what = rows ? "the log's rows" : "what was sent and received";
      if (!yes) await confirm(`Delete ${what}${before ? ` before ${before}` : ""}?`, "Nothing was cleared");
      await tell(output, async (client) => {
        const value = await client.call(routes.clear, { body: { what: rows ? "rows" : "content", before } });
        return { value, text: `Cleared ${rows ? "" : "the content of "}${plural(value.cleared, "row")}.` };
      });
    });

  add("verify [file]", "check the log, or an export with no server; exits with 1 if it was changed").action(
    async (file: string | undefined, output: Output) => {
      const result = await (file
        ? machine.verifyExport(file)
        : withServer(machine, (client) => client.call(routes.verify, {})));
      if (!result.ok) process.exitCode = 1;
      const subject = file ? "The export" : "The log";
      const partial =
        "filtered" in result && result.filtered ? ["It was filtered, so it cannot show that no row is missing."] : [];
      const lines = result.ok
        ? [`${subject} is intact.`, `Rows: ${result.rows}`, `Head: ${result.head}`, ...partial]
        : [`${subject} was changed.`, ...result.problems.map(({ message }) => message)];
      print(output, result, lines.join("\n"));
    },
  );
}
