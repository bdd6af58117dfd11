/** A task as the terminal shows it: whole, or as the lines that each change adds. */
import {
  budgetWords,
  progressOf,
  type Spender,
  spendingOf,
  taskStatusWords,
  unpricedNote,
} from "../client/task-wording.ts";
import { budgetName, type Task, type TaskStep } from "../contracts/tasks.ts";
import { shortId } from "./names.ts";
import { columns, localTime, oneLine, spelledOut, type Told } from "./output.ts";

const marks: Record<TaskStep["status"], string> = { pending: "[ ]", running: "[>]", passed: "[x]", failed: "[!]" };
export const budgetFlags = {
  seconds: "--time",
  model_calls: "--model-calls",
  tool_calls: "--tool-calls",
  cost_usd: "--cost",
};

function wayOn({ id, status, short_of, queue_position }: Task): string {
  const resume = `roost tasks resume ${shortId(id)}`;
  if (status === "planned") return `Start it with: roost tasks start ${shortId(id)}`;
  if (status === "queued") return `It is number ${queue_position} in the queue.`;
  if (status === "waiting") return "Answer it with: roost inbox";
  if (short_of) return `Go on with: ${resume} ${budgetFlags[short_of]} MORE`;
  return status === "paused" || status === "failed" ? `Go on with: ${resume}` : "";
}

function describeStep(
  { title, instructions, criteria, command, coder, status, failures }: TaskStep,
  at: number,
): string {
  const lines = [
    oneLine(instructions, 500),
    `Done when: ${oneLine(criteria, 500)}`,
    ...(coder ? [`Done by ${spelledOut(coder)}, in an isolated run`] : []),
    ...(command ? [`And this succeeds: ${spelledOut(command)}`] : []),
    ...failures.map((why) => `Failed: ${oneLine(why, 300)}`),
  ];
  return [`${marks[status]} ${at + 1}. ${oneLine(title)}`, ...lines.map((line) => `       ${line}`)].join("\n");
}

export const spendingRows = (spender: Spender): string[][] => [
  ...budgetName.options.map((name) => [budgetWords[name], spendingOf(spender, name)]),
  ["", unpricedNote(spender)],
];

/** A table of tasks, or of teams. */
export function listPlans<Item extends Pick<Task, "id" | "name" | "status" | "created_at">>(
  value: { data: Item[] },
  command: string,
  progress: (item: Item) => string,
): Told {
  const rows = value.data.map((item) => [
    ...[shortId(item.id), oneLine(item.name, 50), taskStatusWords[item.status]],
    ...[progress(item), localTime(item.created_at)],
  ]);
  const head = ["ID", "NAME", "STATUS", "PROGRESS", "MADE"];
  return {
    value,
    text: rows[0] ? columns([head, ...rows]) : `There are none. Make one with \`roost ${command} add\`.`,
  };
}

export function describeTask(task: Task): string {
  const rows = [
    [shortId(task.id), task.name],
    ["Status", `${taskStatusWords[task.status]}. ${task.reason ?? ""}`],
    ["Progress", progressOf(task)],
    ...spendingRows(task),
    ["Chat", shortId(task.session_id ?? "")],
  ];
  const head = columns(rows.filter(([, value]) => value).map((row) => row.map((cell) => oneLine(cell))));
  return [head, task.steps.map(describeStep).join("\n"), task.result, task.warning, wayOn(task)]
    .filter(Boolean)
    .join("\n\n");
}

export function newsOf(task: Task, before: Task | undefined): string[] {
  const steps = task.steps.flatMap(({ title, status, failures }, at) => {
    const was = before?.steps[at];
    const name = `Step ${at + 1} of ${task.steps.length}, ${oneLine(title)}`;
    return [
      ...failures.slice(was?.failures.length).map((why) => `${name}: an attempt failed. ${oneLine(why, 300)}`),
      ...(status !== was?.status && (status === "running" || status === "passed") ? [`${name}: ${status}`] : []),
    ];
  });
  const changed = task.status !== before?.status || task.reason !== before.reason;
  const worthSaying = changed && ["planning", "queued", "waiting"].includes(task.status);
  const state = oneLine(`${taskStatusWords[task.status]}. ${task.reason ?? ""} ${wayOn(task)}`);
  return worthSaying ? [...steps, state] : steps;
}
