import { shellRoutes as routes } from "../../contracts/shell.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle } from "../../platform/http/endpoint.ts";
import { requireSession } from "../sessions/index.ts";
import { gitCommit, gitDiff, gitStatus } from "./git.ts";
import { shellJob } from "./shell-job.ts";
import { shellRun } from "./shell-run.ts";

export { attemptOf, follow } from "./effect.ts";
export { outcomeOf } from "./outcome.ts";
export { jobTool } from "./shell-job.ts";
export { commandTouches } from "./shell-run.ts";

export const shell = defineFeature({
  tools: [shellRun, shellJob, gitStatus, gitDiff, gitCommit],
  routes: [
    handle(routes.jobs, async ({ platform, params }) => {
      await requireSession(platform, params.id);
      return { data: await platform.host.commands.jobs({ chat: params.id }) };
    }),
    handle(routes.stopJob, async ({ platform, params }) => {
      await requireSession(platform, params.id);
      return platform.host.commands.stopJob({ chat: params.id, id: params.job });
    }),
  ],
  async sessionNews({ host }, { chat, events }) {
    for (const event of events) {
      if (event.type === "turn.cancelled" && event.message_id) {
        await host.commands.stopTurn({ chat: chat.id, turn: event.message_id });
      }
    }
  },
  sessionErased: async ({ host }, chat) => void (await host.commands.erase({ chat })),
});
