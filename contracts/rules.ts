import { z } from "zod";
import { happeningKind } from "./happenings.ts";
import { defineRoute, done, listOf } from "./route.ts";
import { newTrigger, runsQuery, trigger, triggerFields, triggerRun } from "./triggers.ts";

export const ruleLimits = { rules: 200, waiting: 100, hops: 3, webhookMegabytes: 5, quoted: 20_000 };

export const comparison = z.enum(["is", "is_not", "contains", "above", "below"]);

const condition = z.strictObject({
  fact: z.string().trim().min(1).max(200).describe("A fact's name, or a path into it, such as `body.action`"),
  test: comparison.default("is"),
  value: z.union([z.string().max(1000), z.number(), z.boolean()]).describe("Letter case is ignored"),
});
export type Condition = z.infer<typeof condition>;

export const ruleAction = z
  .enum(["notify", "run", "message", "cancel"])
  .describe("Tell the owner, start a chat, write to a chat, or cancel the turn that has stalled");

const own = z.object({
  on: happeningKind,
  where: z.array(condition).max(20).describe("All must hold"),
  quiet_seconds: z.int().min(1).max(604_800).describe("How long a turn makes no progress before it has stalled"),
  question: z
    .string()
    .trim()
    .min(1)
    .max(1000)
    .nullable()
    .describe("A model answers it once `where` holds. Anything but yes holds the action back"),
  action: ruleAction,
  chat_id: z.string().min(1).max(200).nullable().describe("For `message`. Null is the chat in which it happened"),
  instructions: z.string().max(100_000).describe("What the agent is told. In a notification, {{fact}} is filled in"),
});
export type RuleFields = z.infer<typeof own>;

export const usualRule = { where: [], quiet_seconds: 600, question: null, chat_id: null, instructions: "" };

/** It acts on the chat in which the event happened. */
export const needsEvent = ({ action, chat_id }: Pick<RuleFields, "action" | "chat_id">): boolean =>
  action === "cancel" || (action === "message" && !chat_id);

export const rule = z.object({ ...trigger.shape, ...own.shape });
export type Rule = z.infer<typeof rule>;

const secret = z.string().describe("Of its webhook. It is shown only now");

const newRule = z.strictObject({ ...newTrigger.shape, ...own.partial().required({ on: true, action: true }).shape });
export type NewRule = z.infer<typeof newRule>;
const ruleChange = z.strictObject({ ...triggerFields.shape, ...own.shape, paused: z.boolean() }).partial();
export type RuleChange = z.infer<typeof ruleChange>;

const access = "agents";
const onOne = { method: "POST", access, response: rule } as const;

export const ruleRoutes = {
  create: defineRoute({
    method: "POST",
    path: "/rules",
    summary: "Act on a webhook, a run that ends or stalls, or a check that fails",
    access,
    body: newRule,
    response: rule.extend({ secret: secret.optional() }),
    status: 201,
  }),
  list: defineRoute({ method: "GET", path: "/rules", summary: "List rules by name", access, response: listOf(rule) }),
  show: defineRoute({ ...onOne, method: "GET", path: "/rules/:id", summary: "A rule" }),
  change: defineRoute({ ...onOne, method: "PATCH", path: "/rules/:id", summary: "Change a rule", body: ruleChange }),
  remove: defineRoute({
    method: "DELETE",
    path: "/rules/:id",
    summary: "Delete a rule and its history. Its chats stay",
    access,
    response: done,
  }),
  pause: defineRoute({ ...onOne, path: "/rules/:id/pause", summary: "Fire no more. A run under way goes on" }),
  resume: defineRoute({ ...onOne, path: "/rules/:id/resume", summary: "Fire again, for what happens from now on" }),
  run: defineRoute({
    ...onOne,
    path: "/rules/:id/run",
    summary: "Try its action now, with no event. A repeated Idempotency-Key header is harmless",
    response: triggerRun,
    status: 202,
  }),
  runs: defineRoute({
    method: "GET",
    path: "/rules/:id/runs",
    summary: "What fired it and what came of that, newest first",
    access,
    query: runsQuery,
    response: listOf(triggerRun),
  }),
  secret: defineRoute({
    ...onOne,
    path: "/rules/:id/secret",
    summary: "Give its webhook a new secret. The old one stops working at once",
    response: z.object({ secret }),
  }),
  webhook: defineRoute({
    method: "POST",
    path: "/rules/:id/webhook",
    summary: "Deliver an event, signed with the rule's secret or carrying it as X-Roost-Secret. A repeat is harmless",
    access: "public",
    bytes: true,
    response: z.object({
      matched: z.boolean(),
      reason: z.string().nullable().describe("Why the rule does not act on it"),
    }),
    status: 202,
  }),
};
