/** What follows from a team's row: which tasks begin, which chores are due, and how the team stands. It is pure. */
import { hasEnded } from "../../contracts/teams.ts";
import { withStatus } from "../plans/index.ts";
import { describeCheck, failed, isGoing, isOver, ownerReviews, taskOf, telling, waitsOf, withTask } from "./states.ts";
import type { StoredTask, TaskChore, TeamChore, TeamRow } from "./tables.ts";

const isReady = (team: TeamRow, { status, after }: StoredTask): boolean =>
  status === "pending" && after.every((id) => taskOf(team, id).status === "merged");

function withWorkersBusy(team: TeamRow): TeamRow {
  const free = team.workers - team.tasks.filter(({ status }) => status === "working").length;
  return (
    team.tasks
      .filter((task) => isReady(team, task) && !task.chore && task.not_before <= team.counted_to)
      // Work that has come back goes first, since it grows staler with each merge.
      .toSorted((a, b) => Math.sign(b.round) - Math.sign(a.round))
      .slice(0, Math.max(free, 0))
      .reduce((next, { id, round }) => withTask(next, id, { status: "working", round: round + 1 }), team)
  );
}

/** Checks share one worktree, and so do reviews, so each of those goes one at a time. */
function choreDue(team: TeamRow, task: StoredTask): TaskChore | undefined {
  const { status, ask, said, round, closed } = task;
  const anyone = (kind: TaskChore): boolean => team.tasks.some(({ chore }) => chore?.kind === kind);
  if (isOver(task)) return round > 0 && !closed ? "close" : undefined;
  if (!isGoing(team) || !team.has_chat || ask) return undefined;
  if (status === "working") return "open";
  if (status === "merging") return "merge";
  if (status === "checking") return said !== null ? "commit" : anyone("check") || team.chore ? undefined : "check";
  const reviewing = anyone("show") || team.tasks.some((other) => other.status === "review" && other.ask);
  return status === "review" && !ownerReviews(team, task) && !reviewing ? "show" : undefined;
}

const isFinished = ({ tasks }: TeamRow): boolean => tasks.every((task) => isOver(task) && !task.chore);

function teamChoreDue(team: TeamRow): TeamChore | undefined {
  if (hasEnded(team)) return isFinished(team) && !team.closed ? "close" : undefined;
  if (!isGoing(team)) return undefined;
  if (!team.has_chat) return "open";
  return isFinished(team) && team.check && team.last_check?.commit !== team.head ? "check" : undefined;
}

function withChores(before: TeamRow): TeamRow {
  let team = before;
  for (const [at, task] of before.tasks.entries()) {
    const kind = task.chore ? undefined : choreDue(team, task);
    if (kind) team = withTask(team, task.id, { chore: { kind, serial: team.revision * 100 + at + 1 } });
  }
  const kind = team.chore ? undefined : teamChoreDue(team);
  return kind ? { ...team, chore: { kind, serial: team.revision * 100 } } : team;
}

function completed(team: TeamRow): TeamRow {
  const merged = team.tasks.filter(({ status }) => status === "merged").map(({ title }) => title);
  const text = `Merged into ${team.branch}: ${merged.join("; ") || "nothing"}. Bring it home from the Teams page.`;
  const news = {
    level: "success",
    kind: "run.succeeded",
    what: "is done",
    text,
    facts: { commit: team.head },
  } as const;
  return telling(withStatus(team, "completed"), news);
}

function standing(team: TeamRow): TeamRow {
  const { tasks, last_check, head } = team;
  const moves = (task: StoredTask): boolean =>
    Boolean(task.chore ?? (task.ask && !task.ask.waits)) || (isReady(team, task) && task.not_before > team.counted_to);
  if (team.chore || tasks.some(moves)) return withStatus(team, "running");
  const waiting = tasks.find((task) => waitsOf(team, task));
  if (waiting) return withStatus(team, "waiting", `“${waiting.title}”: ${waitsOf(team, waiting)}`);
  const stuck = tasks.find(({ status }) => status === "failed");
  if (stuck) return failed(team, `“${stuck.title}” has no attempt left. ${stuck.setbacks.at(-1)?.text ?? ""}`);
  if (team.check && last_check?.commit === head && last_check.exit_code !== 0) {
    return failed(team, `The merged work fails its check, so add a task that mends it. ${describeCheck(last_check)}`);
  }
  return completed(team);
}

/** A merge that has begun is seen to its end. */
const withAllDropped = (team: TeamRow): TeamRow =>
  team.tasks
    .filter((task) => !isOver(task) && task.chore?.kind !== "merge")
    .reduce((next, { id }) => withTask(next, id, { status: "dropped", ask: null }), team);

/** Applied after every change. */
export function scheduled(changed: TeamRow): TeamRow {
  let team = changed.status === "cancelled" ? withAllDropped(changed) : changed;
  if (isGoing(team)) {
    const started = { ...team, started_at: team.started_at ?? new Date(team.counted_to).toISOString() };
    team = standing(withChores(withWorkersBusy(started)));
  }
  team = withChores(team);
  const busy = team.chore || team.outbox[0] || team.tasks.some(({ chore, ask }) => chore ?? ask?.stopping);
  return { ...team, owed: Boolean(busy) || isGoing(team) || team.status === "planning" };
}
