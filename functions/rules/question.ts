/** A model's yes or no on an event whose facts have met a rule already. It can only hold the action back. */
import { z } from "zod";
import { RoostError } from "../../contracts/errors.ts";
import { defaultOptions } from "../../contracts/sessions.ts";
import { collectAnswer, textOf } from "../../core/answer.ts";
import { clip } from "../../core/compaction.ts";
import { answerSchema, jsonIn } from "../../core/json-answer.ts";
import type { JobRun } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { setUpTurn } from "../../platform/turn-setup.ts";
import { backgroundModel } from "../settings/index.ts";
import { isFiring, jobFor } from "./fire.ts";
import { settle } from "./settle.ts";
import type { StoredRule } from "./store.ts";
import { type Firing, firingTable as firings } from "./tables.ts";

const longestCallMs = 5 * 60_000;
const shownLength = 6000;
const verdict = z.strictObject({ answer: z.enum(["yes", "no"]) });

function readVerdict(text: string, model: string): boolean {
  try {
    return verdict.loose().parse(jsonIn(text.toLowerCase())).answer === "yes";
  } catch {
    throw new RoostError("provider_error", `${model} answered neither yes nor no. Give the rule another model.`);
  }
}

export async function askQuestion(platform: Platform, rule: StoredRule, firing: Firing, run: JobRun): Promise<void> {
  const { agent_id, question } = rule;
  if (question) {
    const named = (await backgroundModel(platform)) ?? rule.model;
    const { model } = await setUpTurn(platform, run.features, {
      ...defaultOptions,
      agent_id,
      model: named,
      session_id: null,
    });
    const text = `${clip(firing.told?.event ?? "", shownLength)}\n\nAnswer this about the event, as {"answer": "yes"} or {"answer": "no"}: ${question}`;
    const request = {
      model: model.id,
      messages: [{ role: "user" as const, parts: [{ type: "text" as const, text }] }],
      response_format: { name: "verdict", schema: answerSchema(verdict), strict: true },
      priority: "schedule" as const,
      ...(model.local && { reasoning: { effort: "none" as const }, temperature: 0, max_tokens: 32 }),
    };
    const signal = AbortSignal.any([run.signal, AbortSignal.timeout(longestCallMs)]);
    const about = { agent_id, session_id: firing.session_id, purpose: "rule" };
    if (!readVerdict(textOf((await collectAnswer(model.generate(request, signal, about))).parts), model.id)) {
      return settle(platform, firing, { status: "skipped", reason: `${model.id} answered no.` });
    }
  }
  await platform.database.update(firings).set({ waits_for: "action" }).where(isFiring(firing));
  await platform.jobs().schedule(jobFor.action, Date.now());
}
