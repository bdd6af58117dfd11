/** How the web app and the command line tell of a rule. */
import type { HappeningKind } from "../contracts/happenings.ts";
import type { Condition, RuleFields } from "../contracts/rules.ts";
import { roughly } from "./run-wording.ts";

export const eventWords: Record<HappeningKind, string> = {
  webhook: "A webhook arrives",
  "run.succeeded": "A run succeeds",
  "run.failed": "A run fails",
  "run.stalled": "A run stalls",
  "check.failed": "A check fails",
};

export const actionWords: Record<RuleFields["action"], string> = {
  notify: "Tell me",
  run: "Start a chat",
  message: "Write to a chat",
  cancel: "Cancel its turn",
};

export const testWords: Record<Condition["test"], string> = {
  is: "is",
  is_not: "is not",
  contains: "contains",
  above: "is above",
  below: "is below",
};

export function describeEvent({ on, where, quiet_seconds }: RuleFields): string {
  const event = eventWords[on] + (on === "run.stalled" ? ` for ${roughly(quiet_seconds * 1000)}` : "");
  return [event, ...where.map(({ fact, test, value }) => `${fact} ${testWords[test]} ${value}`)].join(", and ");
}

export const describeRule = (rule: RuleFields): string =>
  `${describeEvent(rule)}: ${actionWords[rule.action].toLowerCase()}`;

export const webhookPath = (id: string): string => `/rules/${id}/webhook`;
