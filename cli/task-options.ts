/** The options with which a task is made or changed. */

import { readFile } from "node:fs/promises";
import { type Command, InvalidArgumentError } from "commander";
import { z } from "zod";
import { parseDuration } from "../contracts/duration.ts";
import { parseInput, RoostError } from "../contracts/errors.ts";
import { type PlannedStep, plan, type TaskChange, type TaskStep } from "../contracts/tasks.ts";
import { fromHere } from "./chat/open.ts";
import type { Caller } from "./connection.ts";
import { findCollection } from "./knowledge.ts";
import { oneLine } from "./output.ts";
import { dollars, gather, wholeNumber } from "./subcommands.ts";

/** Commander takes a parser's null for no value, so "none" stays a word until it is sent. */
type Limit = number | "none";

export interface TaskOptions {
  time?: Limit;
  stepTime?: Limit;
  modelCalls?: Limit;
  toolCalls?: Limit;
  cost?: Limit;
  retries?: number;
  plan?: string;
  knowledge?: string[];
}

const orNone =
  (parse: (given: string) => number) =>
  (given: string): Limit =>
    given === "none" ? given : parse(given);

function seconds(given: string): number {
  const total = Math.round(parseDuration(given) ?? 0);
  if (!total) throw new InvalidArgumentError("Write it as 90s, 30m or 1h30m.");
  return total;
}

/** `part` is what the plan is made of. */
export function withBudgetOptions(command: Command, part: string): Command {
  return command
    .option("--time <length>", "the budget for work, such as 30m; none lifts any budget", orNone(seconds))
    .option("--step-time <length>", `an attempt at a ${part} fails after this`, orNone(seconds))
    .option("--model-calls <count>", "the budget for calls of a model", orNone(wholeNumber))
    .option("--tool-calls <count>", "the budget for calls of tools", orNone(wholeNumber))
    .option("--cost <dollars>", "the budget for cost", orNone(dollars))
    .option("--retries <count>", `how often a ${part} that fails is tried again`, wholeNumber);
}

export function withTaskOptions(command: Command): Command {
  return withBudgetOptions(command, "step")
    .option("--knowledge <collection>", "a collection to search; repeat it for more", gather)
    .option("--plan <file>", "steps of your own, as `roost tasks show --json` prints them");
}

/** A file holds the plan as a list, or under `name`. */
export async function readPlan<Plan>(
  path: string,
  name: string,
  schema: z.ZodType<Plan>,
  fields: string,
): Promise<Plan> {
  try {
    const read: unknown = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(fromHere(path))));
    return parseInput(z.object({ [name]: schema }), Array.isArray(read) ? { [name]: read } : read)[name] as Plan;
  } catch (thrown) {
    const why = oneLine((thrown as Error).message);
    const shape = `Give a JSON list of {${fields}}, in UTF-8.`;
    throw new RoostError("invalid_request", `${path} is not a plan: ${why.replace(/\.$/, "")}. ${shape}`);
  }
}

/** A task keeps the steps that have passed or are under way. A file may be older than that, and must not repeat them. */
function stepsToCome(given: PlannedStep[], stored: TaskStep[]): PlannedStep[] {
  const rest = [...given];
  for (const [at, kept] of stored.entries()) {
    const [step] = rest;
    if (kept.status !== "passed" && kept.status !== "running") break;
    if (step?.title !== kept.title) continue;
    if (
      (["instructions", "criteria", "command", "coder"] as const).some(
        (field) => (step[field] ?? null) !== (kept[field] ?? null),
      )
    ) {
      const state = kept.status === "passed" ? "has passed" : "is under way";
      const why = `Step ${at + 1}, “${kept.title}”, ${state}, so it cannot be changed.`;
      throw new RoostError("conflict", `${why} Leave it out of the plan, or give it a new title to add it as a step.`);
    }
    rest.shift();
  }
  return rest;
}

export function budgetOf(options: TaskOptions): TaskChange["budget"] {
  const limit = (given: Limit | undefined): number | null | undefined => (given === "none" ? null : given);
  return {
    seconds: limit(options.time),
    step_seconds: limit(options.stepTime),
    model_calls: limit(options.modelCalls),
    tool_calls: limit(options.toolCalls),
    cost_usd: limit(options.cost),
  };
}

export async function changeOf(client: Caller, options: TaskOptions, stored: TaskStep[] = []): Promise<TaskChange> {
  const given =
    options.plan === undefined
      ? undefined
      : await readPlan(options.plan, "steps", plan, "title, instructions, criteria");
  const steps = given && stepsToCome(given, stored);
  const knowledge =
    options.knowledge && (await Promise.all(options.knowledge.map((name) => findCollection(client, name))));
  return { budget: budgetOf(options), retries: options.retries, steps, knowledge: knowledge?.map(({ id }) => id) };
}
