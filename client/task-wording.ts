/** How the web app and the command line tell of a task. */

import { plural } from "../contracts/plural.ts";
import type { BudgetName, Task, TaskStatus, TaskSummary } from "../contracts/tasks.ts";
import { roughly } from "./run-wording.ts";

export const taskStatusWords: Record<TaskStatus, string> = {
  planning: "Planning",
  planned: "Planned",
  queued: "Queued",
  running: "Running",
  waiting: "Needs you",
  paused: "Paused",
  out_of_budget: "Out of budget",
  completed: "Done",
  failed: "Failed",
  cancelled: "Cancelled",
};

export const budgetWords: Record<BudgetName, string> = {
  seconds: "Time",
  model_calls: "Model calls",
  tool_calls: "Tool calls",
  cost_usd: "Cost",
};

export const progressOf = ({ steps_passed, steps_total }: TaskSummary): string =>
  steps_total > 0 ? `${steps_passed} of ${plural(steps_total, "step")}` : "No plan yet";

export type Spender = Pick<Task, "used" | "budget" | "short_of">;

function amount(name: BudgetName, value: number): string {
  if (name === "seconds") return roughly(value * 1000);
  return name === "cost_usd" ? `$${value.toFixed(value > 0 && value < 0.01 ? 4 : 2)}` : String(value);
}

export function spendingOf({ used, budget }: Spender, name: BudgetName): string {
  const most = budget[name];
  return amount(name, used[name]) + (most === null ? "" : ` of ${amount(name, most)}`);
}

/** The budget for cost cannot see these calls. */
export function unpricedNote({ used: { unpriced_calls } }: Spender): string {
  return unpriced_calls > 0 ? `The cost leaves out ${plural(unpriced_calls, "call")} with no known price.` : "";
}
