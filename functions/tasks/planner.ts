/** What the planner is told of a task, and how its answer is read. */
import { eq } from "drizzle-orm";
import { z } from "zod";
import { type PlannedStep, taskLimits } from "../../contracts/tasks.ts";
import { clip } from "../../core/compaction.ts";
import { jsonIn } from "../../core/json-answer.ts";
import type { JobRun } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { type Planner, plan, writtenPart } from "../plans/index.ts";
import { briefOf } from "./prompts.ts";
import { chatsOf, failed, outOfBudget, planned } from "./states.ts";
import { changeTask, findTask } from "./store.ts";
import { type TaskRow, taskTable as tasks } from "./tables.ts";
import { advance } from "./timer.ts";

const instructions = `You plan a task for an assistant, who will do the steps one at a time. Answer in JSON.

steps: as few as the goal needs, in order, and at most ${taskLimits.plannedSteps}. A small goal is one step. The last step gives the owner what they asked for.
- title: a few words.
- instructions: what to do, with the names, paths and figures from the goal.
- criteria: one statement that is true once the step is done, and that a reader of the assistant's work can check.

Plan only what the goal asks for and the assistant's tools allow.`;

const example = {
  asked:
    "The assistant's tools: file_read, file_write.\n\nThe goal: Add up the prices in bill.csv, and put the sum in sum.txt",
  answer: {
    steps: [
      {
        title: "Add up the prices",
        instructions: "Read bill.csv and add up its prices.",
        criteria: "The assistant has read bill.csv and stated the sum.",
      },
      { title: "Save the sum", instructions: "Write the sum to sum.txt.", criteria: "The sum was written to sum.txt." },
    ],
  },
};

const answer = z.object({ steps: z.array(writtenPart).min(1) });

function read(text: string): PlannedStep[] | string {
  let steps: PlannedStep[];
  try {
    ({ steps } = answer.parse(jsonIn(text)));
  } catch {
    return "It was not JSON with steps, each with a title, instructions and criteria.";
  }
  // A small model fills the room that it has by saying a step again.
  const distinct = steps.filter((step, at) => JSON.stringify(step) !== JSON.stringify(steps[at - 1]));
  if (distinct.length > taskLimits.plannedSteps) return `It had more than ${taskLimits.plannedSteps} steps.`;
  return distinct;
}

const planner: Planner<TaskRow, PlannedStep[]> = {
  ...{ parts: "steps", instructions, example, read },
  ...{ change: changeTask, chatsOf, planned, failed, outOfBudget },
  find: (platform, id) => findTask(platform, eq(tasks.id, id)),
  async brief(platform, task, head) {
    const about = [
      head.system && `The assistant has been told:\n${clip(head.system, 2000)}`,
      `The assistant's tools: ${head.tools.map(({ name }) => name).join(", ") || "none"}.`,
      await briefOf(platform, task),
    ];
    return about.filter(Boolean).join("\n\n");
  },
};

export async function planTask(platform: Platform, { id }: { id: string }, run: JobRun): Promise<void> {
  await plan(platform, planner, id, run);
  await advance(platform);
}
