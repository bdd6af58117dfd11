/** What a team's members are told, and how the orchestrator's verdict is read. */
import type { Setback, Verdict } from "../../contracts/teams.ts";
import { untrusted } from "../../contracts/untrusted.ts";
import { clip } from "../../core/compaction.ts";
import { checkOf, describeCheck, latestOf } from "./states.ts";
import type { StoredTask, TeamRow } from "./tables.ts";

export const longestDiff = 16_000;

const paragraphs = (...all: (string | false | null | undefined)[]): string => all.filter(Boolean).join("\n\n");

export const describeBoard = ({ tasks }: TeamRow): string =>
  tasks
    .map(
      ({ id, title, status, after }) => `- ${id}: ${title} (${status}${after[0] ? `, after ${after.join(", ")}` : ""})`,
    )
    .join("\n");

export const orchestratorRole = ({ goal }: TeamRow): string =>
  paragraphs(
    "You are the orchestrator of a team. Its workers each do one task of a plan, and you review their work and answer their questions. You change no files.",
    `The team's goal: ${goal}`,
  );

export const toolHints = {
  orchestrator:
    "team_board shows the plan, team_add_task adds to it, and message_send reaches a worker by its task's id.",
  worker: 'team_board shows the plan. message_send reaches "orchestrator", or another worker by its task\'s id.',
};

const wayBack: Record<Setback["kind"], (text: string) => string> = {
  rejected: (text) => `The review rejected your work: ${text}\nMend that.`,
  check: (text) => `Roost checked your work, and it failed. Mend that.\n${untrusted(text)}`,
  conflict: (text) =>
    `Your work was accepted, but cannot be merged. ${text}\nYour folder now has the team's work too. In each conflict, the team's lines follow <<<<<<< and yours follow =======. Edit those files so that both changes hold, and leave no marker.`,
  markers: (text) => `${text}\nResolve each conflict, and leave no marker.`,
  error: (text) => `Your last attempt ended early: ${text}\nGo on from there, and repeat nothing that is done.`,
};

function brief(team: TeamRow, task: StoredTask): string {
  const before = team.tasks
    .filter(({ id }) => task.after.includes(id))
    .map((one) => `${one.id}: ${clip(latestOf(one).report, 1000)}`);
  const check = checkOf(team, task);
  return paragraphs(
    `You are a worker in a team. Its goal: ${team.goal}`,
    `The plan:\n${describeBoard(team)}`,
    before[0] &&
      `Your folder has the work that comes before yours. Its workers reported:\n${untrusted(before.join("\n"))}`,
    `Your task is ${task.id}: ${task.title}\n${task.instructions}`,
    `It is done when: ${task.criteria}${check ? `\nAnd \`${check}\` must succeed.` : ""}`,
    "Do only this task, in your folder, which is a git worktree of your own. Roost commits and merges for you.",
  );
}

export function workMessage(team: TeamRow, task: StoredTask): string {
  const setback = task.setbacks.at(-1);
  const isNews = setback && (setback.round === task.round - 1 || !task.briefed);
  return paragraphs(
    task.briefed ? `About your task ${task.id}: ${task.title}` : brief(team, task),
    isNews ? wayBack[setback.kind](setback.text) : task.round > 1 && "Go on with it, and repeat nothing that is done.",
    "End with a short report of what you changed.",
  );
}

export function reviewMessage(task: StoredTask, { diff, whole }: { diff: string; whole: boolean }): string {
  const { commit, report, check } = latestOf(task);
  const ending =
    "Give your reason. If you reject it, say what to change, since the worker reads that. Then write ACCEPT or REJECT alone on the last line.";
  return paragraphs(
    task.reviews > 0 && "You gave no verdict on this, so here it is again.",
    `Review task ${task.id} at commit ${commit.slice(0, 12)}: ${task.title}\n${clip(task.instructions, 4000)}`,
    `It is done when: ${task.criteria}`,
    untrusted(
      paragraphs(
        `The worker's report:\n${clip(report, 3000)}`,
        check && `Roost ran the check. ${clip(describeCheck(check), 1500)}`,
        diff ? `The changes${whole ? "" : ", cut short"}:\n${diff}` : "No file was changed.",
      ),
    ),
    `Your folder holds that commit. ${ending}`,
  );
}

/** The word stands alone at the end, so "I cannot ACCEPT" is no verdict. */
export function verdictIn(answer: string): Verdict | undefined {
  const found = /(?:^|\n|(?<=[.!]) )[ *_`#]*(?:Verdict[:* ]+)?(ACCEPT|REJECT)[\s*_`.!]*$/.exec(answer.slice(-200));
  if (!found) return undefined;
  const reason = clip(answer.slice(0, answer.length - found[0].length).trim(), 4000);
  return { accept: found[1] === "ACCEPT", reason: reason || "No reason was given.", by: "orchestrator" };
}
