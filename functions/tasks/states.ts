/** How a task and its steps move from one state to the next. All of it is pure. */

import { type BudgetName, type PlannedStep, underWay } from "../../contracts/tasks.ts";
import { clip } from "../../core/compaction.ts";
import { type Report, withoutBudget, withStatus } from "../plans/index.ts";
import type { StoredStep, TaskRow } from "./tables.ts";

const longestReason = 1000;

export function storedStep({ command = null, ...step }: PlannedStep): StoredStep {
  const unsent = { sends: 0, forgiven: 0, message_id: null, begun: false, since: 0, not_before: 0 };
  return { ...step, command, status: "pending", failures: [], result: null, verdict: null, ...unsent };
}

/** Steps run in order, so there is one that counts: the first that has not passed. */
export const currentStep = ({ steps }: TaskRow): StoredStep | undefined =>
  steps.find(({ status }) => status !== "passed");

export const chatsOf = ({ session_id }: TaskRow): string[] => [session_id];

export const stepNumber = ({ steps }: TaskRow): number => steps.findIndex(({ status }) => status !== "passed") + 1;

export const sendKey = (task: TaskRow): string => `step ${stepNumber(task)} attempt ${currentStep(task)?.sends}`;

export const attemptsLeft = ({ retries }: TaskRow, { failures, forgiven }: StoredStep): number =>
  retries + 1 - (failures.length - forgiven);

export function withStep(task: TaskRow, change: Partial<StoredStep>): TaskRow {
  const current = currentStep(task);
  const steps = task.steps.map((step) => (step === current ? { ...step, ...change } : step));
  return { ...task, steps, stopping: change.status ? null : task.stopping };
}

function reporting(task: TaskRow, level: Report["level"], what: string, text = task.reason ?? ""): TaskRow {
  const body = [warningOf(task), text].filter(Boolean).join("\n\n");
  return { ...task, report: { id: `${task.id}/${task.revision}`, level, title: `“${task.name}” ${what}`, body } };
}

/** Has the running step's turn cancelled, if there is one. */
export const stoppingStep = (task: TaskRow, why: TaskRow["stopping"]): TaskRow =>
  currentStep(task)?.status === "running" ? { ...task, stopping: why } : task;

export const cancelled = (task: TaskRow, reason: string | null = null): TaskRow =>
  stoppingStep(withStatus(task, "cancelled", reason), "task");

export const failed = (task: TaskRow, reason: string): TaskRow =>
  task.status === "cancelled" ? task : reporting(withStatus(task, "failed", reason), "error", "failed");

export function outOfBudget(task: TaskRow, name: BudgetName): TaskRow {
  const where = task.steps[0] ? `at step ${stepNumber(task)} of ${task.steps.length}` : "while planning";
  return reporting(withoutBudget(task, name, where), "warning", "is out of budget");
}

/** Only the first plan counts. */
export function planned(task: TaskRow, plan: PlannedStep[]): TaskRow {
  if (task.steps[0]) return task;
  const next = { ...task, steps: plan.map(storedStep) };
  if (task.status !== "planning") return next;
  if (!task.dry_run) return withStatus(next, "queued");
  return reporting(withStatus(next, "planned"), "info", "is planned", "Read the plan on the Tasks page, and start it.");
}

export function sending(task: TaskRow, { sends }: StoredStep): TaskRow {
  return withStep(task, {
    status: "running",
    sends: sends + 1,
    message_id: null,
    begun: false,
    since: task.used.seconds,
  });
}

export function warningOf({ steps }: TaskRow): string | null {
  const model = steps.find(({ weak_checker }) => weak_checker)?.weak_checker;
  return model ? `${model} checked this, and is small enough to misjudge the work. Check it yourself.` : null;
}

export function completedIfDone(task: TaskRow): TaskRow {
  if (currentStep(task) || task.status === "cancelled") return task;
  return reporting(withStatus(task, "completed"), "success", "is done", task.steps.at(-1)?.result || "It is done.");
}

export function withFailure(task: TaskRow, why: string): TaskRow {
  const failures = [...(currentStep(task)?.failures ?? []), clip(why, longestReason)];
  return withStep(task, { failures, since: task.used.seconds });
}

export function stepFailed(task: TaskRow): TaskRow {
  const { title = "", failures = [] } = currentStep(task) ?? {};
  const tries = failures.length > 1 ? ` ${failures.length} times` : "";
  const reason = `Step ${stepNumber(task)}, “${title}”, failed${tries}. ${failures.at(-1) ?? ""}`;
  return failed(withStep(task, { status: "failed" }), reason.trim());
}

/** The step's turn has ended badly. It is sent again, after `waitMs`, if it has an attempt left. */
export function attemptFailed(task: TaskRow, why: string, waitMs = 0): TaskRow {
  const next = withFailure(task, why);
  const step = currentStep(next);
  if (!step || attemptsLeft(next, step) <= 0) return stepFailed(next);
  return withStep(next, { status: "pending", not_before: task.counted_to + waitMs });
}

/** The step's turn was cancelled: by its task, or by the owner in its chat. */
export function interrupted(task: TaskRow): TaskRow {
  if (task.stopping === "timeout") return attemptFailed(task, "It took longer than a step may.");
  const next = withStep(task, { status: "pending" });
  const byOwner = !task.stopping && underWay.includes(task.status);
  return byOwner ? withStatus(next, "paused", "Its step was stopped in its chat.") : next;
}
