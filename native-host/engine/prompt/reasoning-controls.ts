import type { ModelRequest, ReasoningEffort } from "../../../contracts/model-port.ts";

const budgets: Partial<Record<ReasoningEffort, number>> = { none: 0, minimal: 128, low: 1024 };

/** Templates know three efforts. */
const templateEfforts: Record<ReasoningEffort, string> = {
  none: "low",
  minimal: "low",
  low: "low",
  medium: "medium",
  high: "high",
  xhigh: "high",
  max: "high",
};

/** How many tokens the model may reason for before its block is closed for it. */
export function reasoningBudget({ reasoning: { effort, budget_tokens = -1 } = {} }: ModelRequest): number {
  if (effort !== "none" && budget_tokens >= 0) return budget_tokens;
  return (effort && budgets[effort]) ?? Number.POSITIVE_INFINITY;
}

/** Each family names its switch differently, and a template ignores the variables that it does not know. */
export function reasoningVariables(request: ModelRequest): Record<string, unknown> {
  if (!request.reasoning) return {};
  const on = reasoningBudget(request) > 0;
  const effort = on ? request.reasoning.effort : "none";
  return { enable_thinking: on, thinking: on, ...(effort && { reasoning_effort: templateEfforts[effort] }) };
}
