/** The options with which a team is made or changed. */
import { type Command, Option } from "commander";
import type { RoostClient } from "../../client/index.ts";
import { plannedTask, type TeamChange, type TeamTask, teamLimits } from "../../contracts/teams.ts";
import { orNone, wholeNumber } from "../subcommands.ts";
import { budgetOf, readPlan, type TaskOptions, withBudgetOptions } from "../task-options.ts";
import { type WorkOptions, workOf } from "../triggers.ts";

export type TeamOptions = WorkOptions &
  TaskOptions &
  Pick<TeamChange, "name" | "workers" | "reviewer"> & { check?: string; coder?: string };

export function withTeamOptions(command: Command): Command {
  return withBudgetOptions(command, "task")
    .option("--workers <count>", "how many work at once; 3 at first", wholeNumber)
    .option("--check <command>", "runs unasked on each reported commit, and on the whole; empty is none")
    .addOption(new Option("--reviewer <who>", "who gives the verdicts").choices(["orchestrator", "owner"]))
    .option("--coder <id>", "the coding agent that each worker is, from `roost coders`; empty is Roost's own")
    .option("--plan <file>", "tasks of your own, as `roost teams show --json` prints them");
}

// What `show` adds to a task is left out.
const planFile = plannedTask.strip().array().max(teamLimits.tasks);

/** A plan file may have the tasks that have begun, which stay as they are. */
export async function changeOf(
  client: RoostClient,
  options: TeamOptions,
  stored: TeamTask[] = [],
): Promise<TeamChange> {
  const { name, workers, reviewer, retries, check, coder, plan } = options;
  const { working_folder: _folder, ...work } = await workOf(client, options);
  const given =
    plan === undefined
      ? undefined
      : await readPlan(plan, "tasks", planFile, "id, title, instructions, criteria, after");
  const tasks = given?.filter(({ id }) => !stored.some((task) => task.id === id && task.round > 0));
  const settings = { name, workers, reviewer, retries, check: orNone(check), backend: orNone(coder) };
  return { ...work, ...settings, tasks, budget: budgetOf(options) };
}
