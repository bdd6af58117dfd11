import { eq } from "drizzle-orm";
import { heldNotice } from "../../contracts/tasks.ts";
import type { Chat } from "../../core/session-state.ts";
import type { Platform } from "../../platform/index.ts";
import { mustHold } from "../plans/index.ts";
import { chatsOf, currentStep, outOfBudget } from "./states.ts";
import { changeTask, findTask } from "./store.ts";
import { type TaskRow, taskTable as tasks } from "./tables.ts";
import { advance } from "./timer.ts";

const mayRun = ({ status, stopping }: TaskRow): boolean => (status === "running" || status === "waiting") && !stopping;

/** The owner may speak in a task's chat, and those turns are their own. */
function isStepsTurn(task: TaskRow, { goal }: Chat): boolean {
  const step = currentStep(task);
  return step?.status === "running" && goal !== null && (step.message_id ?? goal.message_id) === goal.message_id;
}

export async function holdTurn(platform: Platform, chat: Chat): Promise<string | undefined> {
  const { parent, source } = chat.origin;
  if (!parent && source !== "task") return undefined;
  const found = await findTask(platform, eq(tasks.session_id, parent?.session_id ?? chat.id));
  if (!found || !isStepsTurn(found, parent ? await platform.session(parent.session_id).chat() : chat)) return undefined;
  if (!(await mustHold(platform, chat, found, { change: changeTask, chatsOf, mayRun, outOfBudget }))) return undefined;
  await advance(platform);
  return heldNotice;
}
