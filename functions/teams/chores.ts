/** What the host does for a team. Each chore is harmless to repeat, and resolves with what it means for the row. */
import { toRoostError } from "../../contracts/errors.ts";
import { type CheckRun, hasEnded } from "../../contracts/teams.ts";
import { clip } from "../../core/compaction.ts";
import { mayPass } from "../../core/next-step.ts";
import type { JobRun } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { checkWorktree, runCheck } from "./check.ts";
import { dismiss, openMember, stopJobs } from "./members.ts";
import { longestDiff, reviewMessage, workMessage } from "./prompts.ts";
import {
  checkFailed,
  checkOf,
  describeCheck,
  failed,
  inReview,
  latestOf,
  newAsk,
  sentBack,
  taskOf,
  withLatest,
  withTask,
} from "./states.ts";
import { changeTeam, findTeam, siteOf } from "./store.ts";
import type { StoredTask, TaskChore, TeamChore, TeamRow } from "./tables.ts";
import { advance } from "./timer.ts";

const reviewWorktree = "_review";
/** Of a chore, which a kill or an error that may pass has run again. */
const mostAttempts = 10;
const longestOldReport = 1000;

type Outcome = (team: TeamRow) => TeamRow;

/** The owner may have dropped or judged the task meanwhile. */
const unlessMoved =
  ({ id, status }: StoredTask, outcome: Outcome): Outcome =>
  (team) =>
    taskOf(team, id).status === status ? outcome(team) : team;

const afterCheck =
  (check: CheckRun | undefined, outcome: (team: TeamRow, check: CheckRun) => TeamRow): Outcome =>
  (team) =>
    check ? outcome({ ...team, cut_checks: 0 }, check) : { ...team, cut_checks: team.cut_checks + 1 };

type Work<Subject> = (platform: Platform, team: TeamRow, serial: number, subject: Subject) => Promise<Outcome>;

const forTask: Record<TaskChore, Work<StoredTask>> = {
  async open(platform, team, _serial, task) {
    const { id, round } = task;
    const { folder } = await platform.host.worktrees.open({ ...siteOf(team), name: id });
    const session_id = task.session_id ?? (await openMember(platform, team, folder, task));
    const asking = unlessMoved(task, (row) =>
      withTask(row, id, { ask: newAsk(row, `${id} round ${round}`, workMessage(row, taskOf(row, id))) }),
    );
    return (row) =>
      asking(withTask({ ...row, chats: [...new Set([...row.chats, session_id])] }, id, { folder, session_id }));
  },

  async commit(platform, team, _serial, task) {
    const { id, round, title, conflicts: conflicted } = task;
    if (task.session_id) await stopJobs(platform, task.session_id);
    const message = conflicted[0] ? `Resolve conflicts in “${title}”` : title;
    const { unresolved, ...facts } = await platform.host.worktrees.commit({
      ...siteOf(team),
      name: id,
      message,
      conflicted,
    });
    const earlier = task.evidence.map((old) => ({ ...old, report: clip(old.report, longestOldReport) }));
    const evidence = [...earlier, { ...facts, round, report: task.said ?? "", check: null, verdict: null }];
    return unlessMoved(task, (row) => {
      const next = withTask(row, id, { evidence, said: null, conflicts: unresolved });
      if (unresolved[0]) return sentBack(next, id, "markers", `Conflict markers are left in ${unresolved.join(", ")}.`);
      return checkOf(row, task) ? next : inReview(next, id);
    });
  },

  async check(platform, team, serial, task) {
    const { id } = task;
    const command = checkOf(team, task);
    if (!command) return unlessMoved(task, (row) => inReview(row, id));
    const run = await runCheck(platform, team, { serial, command, commit: latestOf(task).commit });
    const outcome = afterCheck(run, (row, check) => {
      const next = withLatest(row, id, { check });
      if (check.exit_code === 0) return inReview(next, id);
      return sentBack(checkFailed(next, check, id), id, "check", describeCheck(check));
    });
    return unlessMoved(task, outcome);
  },

  async show({ host }, team, serial, task) {
    const { base: from, commit } = latestOf(task);
    await host.worktrees.open({ ...siteOf(team), name: reviewWorktree, at: commit });
    const changes = await host.worktrees.diff({ repository: team.working_folder, from, to: commit, most: longestDiff });
    return unlessMoved(task, (row) =>
      withTask(row, task.id, { ask: newAsk(row, `review ${serial} of ${commit}`, reviewMessage(task, changes)) }),
    );
  },

  async merge({ host }, team, _serial, task) {
    const { id, title } = task;
    const { commit, verdict } = latestOf(task);
    const message = `Merge “${title}”\n\nAccepted by the ${verdict?.by}.`;
    const { head, conflicts } = await host.worktrees.merge({ ...siteOf(team), name: id, commit, message });
    return (row) => {
      if (!conflicts) return withTask({ ...row, head }, id, { status: "merged" });
      const why = `It conflicts with the team's work in ${conflicts.join(", ") || "the names of its files"}.`;
      return sentBack(withTask(row, id, { conflicts }), id, "conflict", why);
    };
  },

  async close(platform, team, _serial, { id, title, session_id }) {
    if (session_id) await dismiss(platform, session_id);
    const message = `Keep unmerged work on “${title}”`;
    const { kept } = await platform.host.worktrees.close({ ...siteOf(team), name: id, message });
    return (row) => withTask(row, id, { kept, folder: null, closed: true });
  },
};

const forTeam: Record<TeamChore, Work<void>> = {
  async open(platform, team) {
    const { folder } = await platform.host.worktrees.open({ ...siteOf(team), name: reviewWorktree });
    await openMember(platform, team, folder);
    return (row) => ({ ...row, has_chat: row.session_id === team.session_id });
  },

  async check(platform, team, serial) {
    if (!team.check) return (row) => row;
    const run = await runCheck(platform, team, { serial, command: team.check, commit: team.head });
    return afterCheck(run, (row, last_check) => ({
      ...(last_check.exit_code === 0 || hasEnded(row) ? row : checkFailed(row, last_check)),
      last_check,
    }));
  },

  async close(platform, team) {
    const { commands, changes, blobs, worktrees } = platform.host;
    const chat = team.id;
    await dismiss(platform, team.session_id);
    await commands.erase({ chat });
    await Promise.all([changes.erase({ chat }), blobs.erase({ chat })]);
    for (const name of team.started_at ? [checkWorktree, reviewWorktree] : []) {
      await worktrees.close({ ...siteOf(team), name, message: "" });
    }
    return (row) => ({ ...row, closed: true });
  },
};

/** A worktree that cannot be removed with all of its work kept is left. After any other failure, resuming tries again. */
function afterFailure(team: TeamRow, kind: string, task: StoredTask | undefined, why: string): TeamRow {
  if (kind !== "close") return failed(team, task ? `“${task.title}” cannot go on. ${why}` : why);
  const warnings = [...team.warnings, `${task?.folder ?? "A worktree"} was left in place. ${why}`];
  return task ? withTask({ ...team, warnings }, task.id, { closed: true }) : { ...team, warnings, closed: true };
}

export async function doChore(
  platform: Platform,
  { id, serial }: { id: string; serial: number },
  { attempt }: JobRun,
): Promise<void> {
  const team = await findTeam(platform, id);
  const task = team?.tasks.find(({ chore }) => chore?.serial === serial);
  const chore = task?.chore ?? (team?.chore?.serial === serial && team.chore);
  if (!team || !chore) return;
  const work = task
    ? forTask[chore.kind](platform, team, serial, task)
    : forTeam[chore.kind as TeamChore](platform, team, serial);
  const outcome = await work.catch((thrown: unknown): Outcome => {
    const error = toRoostError(thrown).toJSON();
    if ((mayPass(error) && attempt < mostAttempts) || error.code === "disk_full") throw thrown;
    return (row) => afterFailure(row, chore.kind, task, error.message);
  });
  await changeTeam(platform, id, (row) =>
    outcome(task ? withTask(row, task.id, { chore: null }) : { ...row, chore: null }),
  );
  await advance(platform);
}
