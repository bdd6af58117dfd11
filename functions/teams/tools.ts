import { z } from "zod";
import { plannedTask } from "../../contracts/teams.ts";
import { defineTool, type ToolContext } from "../../platform/feature.ts";
import { describeBoard } from "./prompts.ts";
import { addTask } from "./requests.ts";
import { changeTeam, requireTeam } from "./store.ts";
import { advance } from "./timer.ts";

const teamId = ({ chat }: ToolContext): string => chat.origin.team?.id ?? "";

const board = defineTool({
  name: "team_board",
  description: "Show your team's plan, and how each task stands.",
  input: z.object({}),
  repeat: "read",
  roles: ["orchestrator", "worker"],
  touches: () => [],
  run: async (_input, context) => ({ text: describeBoard(await requireTeam(context.platform, teamId(context))) }),
});

const add = defineTool({
  name: "team_add_task",
  description: "Add a task to your team's plan, for work that the goal needs and no task covers.",
  // A check runs unasked, so only the owner writes one.
  input: z.object(plannedTask.omit({ check: true }).shape),
  repeat: "idempotent",
  roles: ["orchestrator"],
  touches: () => [{ kind: "keep" }],
  async run(task, context) {
    await changeTeam(context.platform, teamId(context), (team) => addTask(team, task));
    await advance(context.platform);
    return { text: `Added ${task.id}.` };
  },
});

export const teamTools = [board, add];
