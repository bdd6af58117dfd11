/** The states that tasks and teams have in common. All of it is pure. */
import { RoostError } from "../../contracts/errors.ts";
import { restoredNotice } from "../../contracts/storage.ts";
import { atRest, type BudgetName, isHeld, type TaskStatus, underWay } from "../../contracts/tasks.ts";
import { clip } from "../../core/compaction.ts";
import type { Chat } from "../../core/session-state.ts";
import { stateOf, statusOf } from "../../core/session-status.ts";
import { describeBudget, isSpent } from "./budget.ts";
import type { PlanRow } from "./columns.ts";

const firstBackOffMs = 2000;
const longestBackOffMs = 300_000;

/** How long an attempt waits after an outage, when this many have failed before. */
export const backOffMs = (failures: number): number => Math.min(firstBackOffMs * 5 ** failures, longestBackOffMs);

export function withStatus<Row extends PlanRow>(row: Row, status: TaskStatus, reason: string | null = null): Row {
  const ended = ["completed", "failed", "cancelled"].includes(status);
  return { ...row, status, reason, short_of: null, finished_at: ended ? new Date(row.counted_to).toISOString() : null };
}

export function withoutBudget<Row extends PlanRow>(row: Row, name: BudgetName, where: string): Row {
  const reached = isSpent(row, name) ? "It reached" : "Its next calls would pass";
  const reason = `${reached} its budget of ${describeBudget(row, name)} ${where}. Raise that to go on.`;
  return { ...withStatus(row, "out_of_budget", reason), short_of: name };
}

type Noun = "task" | "team";

export function refuse(noun: Noun, { status }: PlanRow, wanted: string): never {
  const state = status === "failed" ? "has failed" : `is ${status.replaceAll("_", " ")}`;
  throw new RoostError("conflict", `This ${noun} ${state}, so ${wanted}.`);
}

export function paused<Row extends PlanRow>(noun: Noun, row: Row): Row {
  if (row.status === "paused") return row;
  return underWay.includes(row.status) ? withStatus(row, "paused") : refuse(noun, row, "there is nothing to pause");
}

export function requireResumable(noun: Noun, row: PlanRow): void {
  if (!atRest.includes(row.status)) refuse(noun, row, "it cannot go on. Make a new one");
  if (row.short_of && isSpent(row, row.short_of)) {
    refuse(noun, row, `raise its ${row.short_of} first. It has used its ${describeBudget(row, row.short_of)}`);
  }
}

/** Whether resuming the plan resumes a turn that is paused with this notice. */
export const waitsForPlan = (notice: string | null): boolean => isHeld(notice) || notice === restoredNotice;

/** What a chat waits for from the owner, if it does. */
export function waitOf(chat: Chat): string | undefined {
  const { approvals, question, notice } = statusOf(chat);
  if (stateOf(chat) !== "waiting" || waitsForPlan(notice)) return undefined;
  const subjects = approvals[0]?.needs.map(({ subject }) => subject).join(", ");
  const reason = subjects ? `It needs your approval: ${subjects}` : question ? `It asks: ${question.question}` : notice;
  return clip(reason ?? "It waits for you.", 500);
}
