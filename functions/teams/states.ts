/** How a team's tasks move from one state to the next. All of it is pure. */
import { RoostError } from "../../contracts/errors.ts";
import type { Happening } from "../../contracts/happenings.ts";
import type { BudgetName } from "../../contracts/tasks.ts";
import {
  type CheckRun,
  type Evidence,
  hasEnded,
  type PlannedTask,
  type Setback,
  type Verdict,
} from "../../contracts/teams.ts";
import { clip } from "../../core/compaction.ts";
import { type Report, withoutBudget, withStatus } from "../plans/index.ts";
import type { Ask, StoredTask, TeamRow, Tidings } from "./tables.ts";

const longestSetback = 5000;
const longestNotification = 1000;
const mostReviews = 2;

export const storedTask = (task: PlannedTask): StoredTask => ({
  ...task,
  ...{ status: "pending", round: 0, session_id: null, folder: null, evidence: [], setbacks: [], kept: null },
  ...{ ask: null, chore: null, briefed: false, said: null, reviews: 0, conflicts: [] },
  ...{ forgiven: 0, not_before: 0, closed: false },
});

export const isGoing = ({ status }: TeamRow): boolean => status === "running" || status === "waiting";
export const isOver = ({ status }: StoredTask): boolean => status === "merged" || status === "dropped";
export const chatsOf = ({ chats }: TeamRow): string[] => chats;
export const checkOf = (team: TeamRow, { check = team.check }: StoredTask): string | null => check;

/** The chat that a task's ask goes to. */
export const askedChat = (team: TeamRow, task: StoredTask): string | null =>
  task.status === "review" ? team.session_id : task.session_id;

export function taskOf({ tasks }: TeamRow, id: string): StoredTask {
  const task = tasks.find((one) => one.id === id);
  if (task) return task;
  throw new RoostError("not_found", `This team has no task "${id}". It has: ${tasks.map((one) => one.id).join(", ")}.`);
}

export function latestOf({ id, evidence }: StoredTask): Evidence {
  const latest = evidence.at(-1);
  if (!latest) throw new RoostError("conflict", `The worker on "${id}" has not reported yet.`);
  return latest;
}

export const withTask = (team: TeamRow, id: string, change: Partial<StoredTask>): TeamRow => ({
  ...team,
  tasks: team.tasks.map((task) => (task.id === id ? { ...task, ...change } : task)),
});

export function withLatest(team: TeamRow, id: string, change: Partial<Evidence>): TeamRow {
  const task = taskOf(team, id);
  return withTask(team, id, { evidence: task.evidence.with(-1, { ...latestOf(task), ...change }) });
}

export const newAsk = ({ used }: TeamRow, key: string, text: string): Ask => ({
  ...{ key, text, since: used.seconds },
  ...{ message_id: null, begun: false, cursor: 0, answers: [], stopping: null, waits: null },
});

/** An orchestrator that has given no verdict twice leaves it to the owner. */
export const ownerReviews = ({ reviewer }: TeamRow, { status, ask, reviews }: StoredTask): boolean =>
  status === "review" && !ask && (reviewer === "owner" || reviews >= mostReviews);

export const waitsOf = (team: TeamRow, task: StoredTask): string | null =>
  ownerReviews(team, task) ? "It needs your review." : (task.ask?.waits ?? null);

interface News {
  level?: Report["level"];
  kind?: Happening["kind"];
  what: string;
  text: string;
  facts?: Happening["facts"];
}

/** With a `level` the owner is told, and with a `kind` the routing rules are. */
export function telling(team: TeamRow, { level, kind, what, text, facts }: News): TeamRow {
  const id = `${team.id}/${team.revision}/${team.outbox.length}`;
  const known = { source: "team", team_id: team.id, agent_id: team.agent_id, status: team.status, branch: team.branch };
  const session_id = team.has_chat ? team.session_id : null;
  const tidings: Tidings = {
    id,
    report: level && { id, level, title: `“${team.name}” ${what}`, body: clip(text, longestNotification) },
    happening: kind && { key: id, kind, title: team.name, text, facts: { ...known, ...facts }, session_id },
  };
  return { ...team, outbox: [...team.outbox, tidings] };
}

export function failed(team: TeamRow, text: string): TeamRow {
  if (hasEnded(team) || team.status === "failed") return team;
  return telling(withStatus(team, "failed", text), { level: "error", kind: "run.failed", what: "failed", text });
}

export function outOfBudget(team: TeamRow, name: BudgetName): TeamRow {
  const merged = team.tasks.filter(({ status }) => status === "merged").length;
  const where = team.tasks[0] ? `with ${merged} of ${team.tasks.length} tasks merged` : "while planning";
  const next = withoutBudget(team, name, where);
  const news = { what: "is out of budget", text: next.reason ?? "", facts: { waits_for: "budget" } };
  return telling(next, { level: "warning", kind: "run.stalled", ...news });
}

/** Only the first plan counts. */
export function planned(team: TeamRow, plan: PlannedTask[]): TeamRow {
  if (team.tasks[0] || hasEnded(team)) return team;
  const next = { ...team, tasks: plan.map(storedTask) };
  if (team.status !== "planning") return next;
  if (!team.dry_run) return withStatus(next, "running");
  const text = "Read the plan on the Teams page, and start it.";
  return telling(withStatus(next, "planned"), { level: "info", what: "is planned", text });
}

/** A conflict is nobody's fault. */
export const faultsOf = ({ setbacks, forgiven }: StoredTask): number =>
  setbacks.slice(forgiven).filter(({ kind }) => kind !== "conflict").length;

/** The task goes back to its worker, after `waitMs`, if it has an attempt left. */
export function sentBack(team: TeamRow, id: string, kind: Setback["kind"], why: string, waitMs = 0): TeamRow {
  const task = taskOf(team, id);
  const setbacks = [...task.setbacks, { round: task.round, kind, text: clip(why, longestSetback) }];
  const status = kind !== "conflict" && faultsOf(task) >= team.retries ? "failed" : "pending";
  return withTask(team, id, { status, setbacks, ask: null, not_before: waitMs && team.counted_to + waitMs });
}

export function describeCheck({ command, exit_code, output }: CheckRun): string {
  return `\`${command}\` ${exit_code === null ? "did not finish" : `exited with ${exit_code}`}.\n${output}`.trim();
}

export function checkFailed(
  team: TeamRow,
  { command, commit, exit_code, output }: CheckRun,
  task_id?: string,
): TeamRow {
  const facts = { command, commit, exit_code, task_id: task_id ?? null };
  return telling(team, { kind: "check.failed", what: "failed a check", text: output, facts });
}

/** Tells the owner, if a task has just become theirs to review. */
export function askingOwner(team: TeamRow, id: string): TeamRow {
  const task = taskOf(team, id);
  if (!ownerReviews(team, task)) return team;
  const why = team.reviewer === "owner" ? "" : " The orchestrator gave no verdict.";
  return telling(team, { level: "warning", what: "needs your review", text: `“${task.title}” is on its board.${why}` });
}

export const inReview = (team: TeamRow, id: string): TeamRow =>
  askingOwner(withTask(team, id, { status: "review", reviews: 0 }), id);

/** The one way to `merging`. */
export function judged(team: TeamRow, id: string, verdict: Verdict): TeamRow {
  const next = withLatest(team, id, { verdict });
  return verdict.accept
    ? withTask(next, id, { status: "merging", ask: null })
    : sentBack(next, id, "rejected", verdict.reason);
}
