/** What a plan has used, and whether that leaves room for more. */

import { describeDuration } from "../../contracts/duration.ts";
import { statementTool } from "../../contracts/goals.ts";
import { plural } from "../../contracts/plural.ts";
import type { BudgetName, TaskUse } from "../../contracts/tasks.ts";
import type { Platform } from "../../platform/index.ts";
import { totalsOf } from "../activity/index.ts";
import { subagentsOf } from "../sessions/index.ts";
import type { PlanRow } from "./columns.ts";

/** A running plan's time is counted this often. A much longer gap means that Roost was off or asleep. */
export const tickMs = 2000;
const longestGapMs = 2.5 * tickMs;

export function withTimeCounted<Row extends PlanRow>(row: Row, now: number): Row {
  const gap = now - row.counted_to;
  const ms = row.status === "running" ? Math.max(0, Math.min(gap, longestGapMs)) : 0;
  return {
    ...row,
    counted_to: now,
    used: { ...row.used, seconds: Math.round(row.used.seconds * 1000 + ms) / 1000 },
  };
}

export const nothingUsed: TaskUse = { seconds: 0, model_calls: 0, tool_calls: 0, cost_usd: 0, unpriced_calls: 0 };

type Calls = Omit<TaskUse, "seconds">;

/** From the activity log, which has each call once, also one that a kill cut short. */
export async function callsOf(platform: Platform, own: string[]): Promise<Calls> {
  const chats = [...own, ...(await subagentsOf(platform, own))];
  // A check in words is a call of a model, and is counted as that.
  const totals = await totalsOf(platform, {}, { chats, without: statementTool });
  const { model_calls, tool_runs: tool_calls, cost_usd, unpriced_calls } = totals;
  return { model_calls, tool_calls, cost_usd: cost_usd ?? 0, unpriced_calls };
}

export const withCalls = <Row extends PlanRow>(row: Row, calls: Calls): Row =>
  // A count that was overtaken on its way here is dropped.
  calls.model_calls + calls.tool_calls < row.used.model_calls + row.used.tool_calls
    ? row
    : { ...row, used: { ...row.used, ...calls } };

export const isSpent = ({ budget, used }: PlanRow, name: BudgetName): boolean =>
  used[name] >= (budget[name] ?? Number.POSITIVE_INFINITY);

/** The budget that has no room for this many calls of tools or, with none, for a call of a model. */
export function shortOf(row: PlanRow, tools = 0): BudgetName | undefined {
  if (tools === 0) return (["model_calls", "cost_usd"] as const).find((name) => isSpent(row, name));
  return row.used.tool_calls + tools > (row.budget.tool_calls ?? Number.POSITIVE_INFINITY) ? "tool_calls" : undefined;
}

export function describeBudget({ budget }: PlanRow, name: BudgetName): string {
  const most = budget[name] ?? 0;
  if (name === "seconds") return describeDuration(most);
  if (name === "cost_usd") return `$${most}`;
  return plural(most, name === "model_calls" ? "model call" : "tool call");
}
