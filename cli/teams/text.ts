/** A team as the terminal shows it: whole, or as the lines that each change adds. */
import { taskStatusWords } from "../../client/task-wording.ts";
import { checkOutcome, setbackWords, shortCommit, teamProgress, teamTaskWords } from "../../client/team-wording.ts";
import type { Setback, Team, TeamTask } from "../../contracts/teams.ts";
import { shortId } from "../names.ts";
import { columns, oneLine } from "../output.ts";
import { budgetFlags, spendingRows } from "../task-text.ts";

function wayOn({ id, status, short_of, tasks, head, base, brought_home }: Team): string {
  const team = shortId(id);
  const review = tasks.find((task) => task.status === "review" && task.waits);
  if (status === "planned") return `Start it with: roost teams start ${team}`;
  if (short_of) return `Go on with: roost teams resume ${team} ${budgetFlags[short_of]} MORE`;
  if (status === "paused" || status === "failed") return `Go on with: roost teams resume ${team}`;
  if (review) return `Review it with: roost teams diff ${team} ${review.id}, then accept or reject`;
  if (status === "waiting") return "Answer it with: roost inbox";
  if (brought_home?.commit === head) return `It was merged into ${brought_home.into}.`;
  const ended = status === "completed" || status === "cancelled";
  return ended && head !== base ? `Merge it into your checkout with: roost teams bring-home ${team}` : "";
}

const describeSetback = ({ kind, text }: Setback): string => `${setbackWords[kind]}: ${oneLine(text, 300)}`;

function describeTask({ id, title, status, after, instructions, evidence, setbacks, waits, kept }: TeamTask): string {
  const latest = evidence.at(-1);
  const lines = [
    !latest && oneLine(instructions, 500),
    after[0] && `After: ${after.join(", ")}`,
    ...setbacks.map(describeSetback),
    latest && `Reported ${shortCommit(latest.commit)}: ${oneLine(latest.report, 300)}`,
    latest?.check && `Its check ${checkOutcome(latest.check)}.`,
    latest?.verdict?.accept && `Accepted by the ${latest.verdict.by}. ${oneLine(latest.verdict.reason, 300)}`,
    waits && oneLine(waits),
    kept && `Its work is kept on ${kept}`,
  ];
  const head = `${teamTaskWords[status].padEnd(10)} ${id}: ${oneLine(title)}`;
  return [head, ...lines.flatMap((line) => (line ? `           ${line}` : []))].join("\n");
}

export function describeTeam(team: Team): string {
  const rows = [
    [shortId(team.id), team.name],
    ["Status", `${taskStatusWords[team.status]}. ${oneLine(team.reason ?? "", 500)}`],
    ["Progress", teamProgress(team)],
    ["Repository", team.working_folder],
    ["Branch", team.branch],
    ["Last check", team.last_check ? checkOutcome(team.last_check) : ""],
    ...spendingRows(team),
  ];
  const head = columns(rows.filter(([, value]) => value).map((row) => row.map((cell) => oneLine(cell))));
  return [head, team.tasks.map(describeTask).join("\n"), ...team.warnings, wayOn(team)].filter(Boolean).join("\n\n");
}

export function newsOf(team: Team, before: Team | undefined): string[] {
  const tasks = team.tasks.flatMap(({ id, status, setbacks, waits }) => {
    const was = before?.tasks.find((task) => task.id === id);
    const lines = [
      ...setbacks.slice(was?.setbacks.length).map(describeSetback),
      status !== was?.status && status !== "pending" && teamTaskWords[status],
      waits !== was?.waits && waits && oneLine(waits),
    ];
    return lines.flatMap((line) => (line ? `${id}: ${line}` : []));
  });
  const worthSaying = team.status !== before?.status && ["planning", "waiting"].includes(team.status);
  return worthSaying ? [...tasks, oneLine(`${taskStatusWords[team.status]}. ${wayOn(team)}`)] : tasks;
}
