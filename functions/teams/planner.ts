/** What the planner is told of a team, and how its answer is read. */
import { z } from "zod";
import { orchestrator, type PlannedTask, teamLimits } from "../../contracts/teams.ts";
import { jsonIn } from "../../core/json-answer.ts";
import type { JobRun } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { type Planner, plan, writtenPart } from "../plans/index.ts";
import { flawOf, slugOf } from "./graph.ts";
import { chatsOf, failed, outOfBudget, planned } from "./states.ts";
import { changeTeam, findTeam } from "./store.ts";
import type { TeamRow } from "./tables.ts";
import { advance } from "./timer.ts";

const instructions = `You plan work on a git repository for a team. Each task goes to a worker with a copy of its own, and tasks run side by side. Answer in JSON.

tasks: as few as the goal needs, and at most ${teamLimits.plannedTasks}. Tasks that run side by side should change different files.
- title: a few words.
- instructions: what to change, with the names and paths from the goal.
- criteria: one statement that is true once it is done, and that a reader of the changes can check.
- after: the numbers, from 1, of the tasks whose changes it needs. Empty if it needs none.

Each task is reviewed and merged for you, so plan neither.`;

const example = {
  asked: "The repository's files: README.md, shop.py.\n\nThe goal: Add tax to totals, and explain it",
  answer: {
    tasks: [
      {
        title: "Add tax",
        instructions: "In shop.py, make total() add the tax.",
        criteria: "total() in shop.py adds the tax.",
        after: [],
      },
      {
        title: "Explain tax",
        instructions: "In README.md, say how total() in shop.py works out the tax.",
        criteria: "README.md explains the tax.",
        after: [1],
      },
    ],
  },
};

const fields = { after: z.array(z.number()) };
const answer = z.object({ tasks: z.array(writtenPart.extend({ after: fields.after.default([]) })).min(1) });

function read(text: string): PlannedTask[] | string {
  let written: z.infer<typeof answer>["tasks"];
  try {
    written = answer.parse(jsonIn(text)).tasks;
  } catch {
    return "It was not JSON with tasks, each with a title, instructions, criteria and after.";
  }
  if (written.length > teamLimits.plannedTasks) return `It had more than ${teamLimits.plannedTasks} tasks.`;
  const ids: string[] = [];
  for (const { title } of written) {
    let id = slugOf(title, "task");
    while (id === orchestrator || ids.includes(id)) id += `-${ids.length + 1}`;
    ids.push(id);
  }
  const tasks = written.map((task, at) => ({
    ...task,
    id: ids[at] ?? "",
    // A small model lists a task after itself, which says nothing.
    after: [...new Set(task.after)]
      .filter((number) => number !== at + 1)
      .map((number) => ids[number - 1] ?? String(number)),
  }));
  return flawOf(tasks) ?? tasks;
}

const planner: Planner<TeamRow, PlannedTask[]> = {
  ...{ parts: "tasks", fields, instructions, example, read },
  ...{ find: findTeam, change: changeTeam, chatsOf, planned, failed, outOfBudget },
  async brief({ host }, { working_folder: repository, base: commit, check, goal }) {
    const about = [
      await host.worktrees.outline({ repository, commit }),
      check && `\`${check}\` must succeed after each task.`,
      `The goal: ${goal}`,
    ];
    return about.filter(Boolean).join("\n\n");
  },
};

export async function planTeam(platform: Platform, { id }: { id: string }, run: JobRun): Promise<void> {
  await plan(platform, planner, id, run);
  await advance(platform);
}
