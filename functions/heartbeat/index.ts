import { desc, eq } from "drizzle-orm";
import { defaultAgentId } from "../../contracts/agents.ts";
import { type Check, type Heartbeat, heartbeatRoutes as routes, usualCheck } from "../../contracts/heartbeat.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { idempotencyKey } from "../sessions/index.ts";
import { followRun, listRuns, noSuch, removeTriggers, triggerTable } from "../triggers/index.ts";
import { beat, checkNow, followClockBack, restartAfterRestore } from "./beat.ts";
import { loadFile, saveFile } from "./file.ts";
import { changeInsight, promote, takeInsights } from "./insights.ts";
import {
  adding,
  beatJob,
  changeSettings,
  commit,
  editing,
  readChecks,
  readSettings,
  requireCheck,
  rewind,
  showHeartbeat,
} from "./store.ts";
import { insightTable as insights } from "./tables.ts";

/** Without an id, the last. */
function checkIn({ checks }: Heartbeat, id?: string): Check {
  const found = checks.findLast((check) => id === undefined || check.id === id);
  if (!found) throw noSuch("heartbeat", id ?? "");
  return found;
}

export const heartbeat = defineFeature({
  routes: [
    handle(routes.show, ({ platform }) => showHeartbeat(platform)),
    handle(routes.change, ({ platform, body }) => changeSettings(platform, body)),
    handle(routes.addCheck, async ({ platform, body }) => {
      const [settings, others] = [await readSettings(platform), await readChecks(platform)];
      const closingUp = await Promise.all(others.map((check, at) => editing(platform, check, {}, at)));
      const added = await adding(platform, { ...usualCheck, ...body }, others.length, settings);
      return checkIn(await commit(platform, [...closingUp.flat(), ...added]));
    }),
    handle(routes.changeCheck, async ({ platform, params: { id }, body }) =>
      checkIn(await commit(platform, await editing(platform, await requireCheck(platform, id), body)), id),
    ),
    handle(routes.removeCheck, async ({ platform, params }) => {
      await removeTriggers(platform, eq(triggerTable.id, (await requireCheck(platform, params.id)).row.id));
      return ok;
    }),
    handle(routes.run, async ({ platform, params, request }) =>
      checkNow(platform, await requireCheck(platform, params.id), await idempotencyKey(request)),
    ),
    handle(routes.runs, async ({ platform, params, query }) => ({
      data: await listRuns(platform, (await requireCheck(platform, params.id)).row.id, query),
    })),
    handle(routes.load, ({ platform }) => loadFile(platform)),
    handle(routes.save, ({ platform, body }) => saveFile(platform, body.overwrite)),
    handle(routes.insights, async ({ platform, query: { dismissed, limit, offset } }) => ({
      data: await platform.database
        .select()
        .from(insights)
        .where(eq(insights.dismissed, dismissed))
        .orderBy(desc(insights.at))
        .limit(limit)
        .offset(offset),
    })),
    handle(routes.dismiss, ({ platform, params }) => changeInsight(platform, params.id, { dismissed: true })),
    handle(routes.promote, ({ platform, params }) => promote(platform, params.id)),
  ],
  jobs: { [beatJob]: beat },
  restored: restartAfterRestore,
  async woken(platform) {
    await followClockBack(platform);
    await rewind(platform);
  },
  async sessionNews(platform, news) {
    if (news.summary.source !== "heartbeat") return;
    await followRun(platform, news, {
      remark: (end) => takeInsights(platform, end),
      allow: (allow) => changeSettings(platform, { allow }),
    });
  },
  async sessionErased({ database }, id) {
    await database.delete(insights).where(eq(insights.session_id, id));
  },
  /** The checks are the owner's, so they go to the default agent, turned off. */
  async agentRemoved(platform, id) {
    if ((await readSettings(platform)).agent_id !== id) return;
    await changeSettings(platform, { enabled: false, agent_id: defaultAgentId });
  },
});
