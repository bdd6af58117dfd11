/** Routing rules. A rule is a trigger whose cause is an event, and whose action need not be a chat. */
import { eq } from "drizzle-orm";
import { RoostError } from "../../contracts/errors.ts";
import { needsEvent, type Rule, type RuleChange, ruleRoutes as routes } from "../../contracts/rules.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import { idempotencyKey } from "../sessions/index.ts";
import { followRun, manualKey, runNow, triggerTable as triggers } from "../triggers/index.ts";
import { act } from "./act.ts";
import { happeningOf } from "./chat-news.ts";
import { activeRules, fireByHand, fireMatching, jobFor } from "./fire.ts";
import { forgetChat, historyOf, pruneFirings } from "./history.ts";
import { askQuestion } from "./question.ts";
import { drainAll, draining, skipAfterRestore } from "./settle.ts";
import { lookForStall, stallJob, watchBusyChats, watchChat } from "./stalls.ts";
import { changeRule, createRule, listRules, removeRules, requireRule, rulesWhere, showRule } from "./store.ts";
import { newSecret, receive } from "./webhook.ts";

async function inForce(platform: Platform, id: string): Promise<Rule> {
  await watchBusyChats(platform, await requireRule(platform, id));
  return showRule(platform, id);
}

const change = (platform: Platform, id: string, fields: RuleChange): Promise<Rule> =>
  changeRule(platform, id, fields).then(() => inForce(platform, id));

export const rules = defineFeature({
  routes: [
    handle(routes.create, async ({ platform, body }) => {
      const rule = await inForce(platform, await createRule(platform, body));
      return { ...rule, secret: rule.on === "webhook" ? await newSecret(platform, rule.id) : undefined };
    }),
    handle(routes.list, async ({ platform }) => ({ data: await listRules(platform) })),
    handle(routes.show, ({ platform, params }) => showRule(platform, params.id)),
    handle(routes.change, ({ platform, params, body }) => change(platform, params.id, body)),
    handle(routes.pause, ({ platform, params }) => change(platform, params.id, { paused: true })),
    handle(routes.resume, ({ platform, params }) => change(platform, params.id, { paused: false })),
    handle(routes.remove, async ({ platform, params }) => {
      await removeRules(platform, eq(triggers.id, (await requireRule(platform, params.id)).id));
      return ok;
    }),
    handle(routes.run, async ({ platform, params, request }) => {
      const [rule, key] = [await requireRule(platform, params.id), await idempotencyKey(request)];
      if (needsEvent(rule)) {
        throw new RoostError(
          "conflict",
          "This rule acts on the chat in which an event happens, so it needs a real one.",
        );
      }
      const firing = await fireByHand(platform, rule, manualKey(key));
      if (firing?.waits_for) await act(platform, rule, firing);
      // The run is recorded by now, so this only finds it.
      return runNow(platform, rule, key);
    }),
    handle(routes.runs, async ({ platform, params, query }) => ({
      data: await historyOf(platform, (await requireRule(platform, params.id)).id, query),
    })),
    handle(routes.secret, async ({ platform, params }) => {
      const { id, on } = await requireRule(platform, params.id);
      if (on !== "webhook") throw new RoostError("conflict", "Only a rule that acts on a webhook has a secret.");
      return { secret: await newSecret(platform, id) };
    }),
    handle(routes.webhook, ({ platform, params, request }) => receive(platform, params.id, request)),
  ],
  jobs: { [stallJob]: lookForStall },
  longJobs: { [jobFor.model]: draining("model", askQuestion), [jobFor.action]: draining("action", act) },
  happening: async (platform, happening) =>
    fireMatching(platform, await activeRules(platform, happening.kind), happening),

  async sessionNews(platform, news) {
    if (news.summary.source === "rule") await followRun(platform, news);
    const active = await rulesWhere(platform, eq(triggers.paused, false));
    await watchChat(
      platform,
      active.filter(({ on }) => on === "run.stalled"),
      news,
    );
    for (const event of active[0] ? news.events : []) {
      const happening = happeningOf(event, news);
      // An old chat may hand over its whole log.
      const waiting = active.filter(({ on, created_at }) => on === happening?.kind && created_at <= event.at);
      if (happening) await fireMatching(platform, waiting, happening);
    }
  },

  woken: drainAll,
  restored: skipAfterRestore,
  housekeeping: pruneFirings,
  sessionErased: forgetChat,
  agentRemoved: (platform, id) => removeRules(platform, eq(triggers.agent_id, id)),
});
