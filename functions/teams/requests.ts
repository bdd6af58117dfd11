/** What the owner may ask of a team. Each change throws if the team is in no state for it. */
import { invalidField, RoostError } from "../../contracts/errors.ts";
import { atRest, underWay } from "../../contracts/tasks.ts";
import { hasEnded, type PlannedTask, type TeamChange } from "../../contracts/teams.ts";
import { paused, refuse, requireResumable, withStatus } from "../plans/index.ts";
import { flawOf } from "./graph.ts";
import { judged, latestOf, storedTask, taskOf, withTask } from "./states.ts";
import type { StoredTask, TeamRow } from "./tables.ts";

export const pause = (team: TeamRow): TeamRow => paused("team", team);

export function resume(team: TeamRow): TeamRow {
  if (underWay.includes(team.status)) return team;
  requireResumable("team", team);
  if (!team.tasks[0]) return withStatus(team, "planning");
  // Nothing runs before the owner has seen that there is a plan.
  if (team.dry_run && team.status !== "planned") return withStatus(team, "planned");
  const tasks = team.tasks.map(
    (task): StoredTask =>
      task.status === "failed" ? { ...task, status: "pending", forgiven: task.setbacks.length } : task,
  );
  return { ...withStatus(team, "running"), tasks, dry_run: false, last_check: null };
}

export function cancel(team: TeamRow, reason: string | null = null): TeamRow {
  if (team.status === "cancelled") return team;
  if (team.status === "completed") refuse("team", team, "there is nothing to cancel");
  return withStatus(team, "cancelled", reason);
}

export function checkedPlan(tasks: StoredTask[]): StoredTask[] {
  const dropped = tasks.filter(({ status }) => status === "dropped").map(({ id }) => id);
  const orphan = tasks.find(({ status, after }) => status !== "dropped" && after.some((id) => dropped.includes(id)));
  const flaw = flawOf(tasks) ?? (orphan && `"${orphan.id}" would come after a task that is dropped. Drop it first.`);
  if (flaw) throw invalidField("tasks", flaw);
  return tasks;
}

export function addTask(team: TeamRow, task: PlannedTask): TeamRow {
  if (team.tasks.some(({ id, instructions }) => id === task.id && instructions === task.instructions)) return team;
  if (hasEnded(team) || team.status === "planning") refuse("team", team, "no task can be added");
  return { ...team, tasks: checkedPlan([...team.tasks, storedTask(task)]) };
}

export function dropTask(team: TeamRow, id: string): TeamRow {
  const { status } = taskOf(team, id);
  if (status === "merging" || status === "merged") {
    throw new RoostError("conflict", `"${id}" has been accepted, so it cannot be dropped. Add a task that undoes it.`);
  }
  const next = withTask(team, id, { status: "dropped", ask: null });
  return { ...next, tasks: checkedPlan(next.tasks) };
}

/** The owner may also accept the last commit of a task that has failed. */
export function giveVerdict(
  team: TeamRow,
  id: string,
  { commit, accept, reason }: { commit: string; accept: boolean; reason?: string },
): TeamRow {
  const task = taskOf(team, id);
  const latest = latestOf(task);
  if (latest.commit !== commit) {
    throw new RoostError("conflict", `The worker on "${id}" last reported ${latest.commit}. Review that commit.`);
  }
  if (!accept && !reason) throw invalidField("reason", "Say what the worker should change.");
  if (task.status !== "review" && task.status !== "failed") {
    if (latest.verdict?.by === "owner" && latest.verdict.accept === accept) return team;
    throw new RoostError("conflict", `"${id}" is not in review (${task.status}), so it takes no verdict.`);
  }
  // The owner's own rejection does not use up the task's attempts.
  const forgiving = withTask(team, id, { forgiven: task.setbacks.length + 1 });
  const next = judged(forgiving, id, { accept, reason: reason ?? "", by: "owner" });
  return accept ? next : withTask(next, id, { status: "pending" });
}

function withPlan(team: TeamRow, plan: PlannedTask[]): TeamRow {
  if (!atRest.includes(team.status)) refuse("team", team, "its plan cannot be replaced. Pause it first");
  const tasks = checkedPlan([...team.tasks.filter(({ round }) => round > 0), ...plan.map(storedTask)]);
  if (!tasks[0]) throw invalidField("tasks", "A team needs at least one task.");
  return team.dry_run ? withStatus({ ...team, tasks }, "planned") : { ...team, tasks };
}

export function edit(team: TeamRow, { budget, tasks, ...settings }: TeamChange): TeamRow {
  if (hasEnded(team) && (budget || tasks || Object.keys(settings).some((field) => field !== "name"))) {
    refuse("team", team, "only its name can be changed");
  }
  return { ...(tasks ? withPlan(team, tasks) : team), ...settings, budget: { ...team.budget, ...budget } };
}
