import type { ModelChunk, ModelRequest, ReasoningEffort } from "../../../contracts/model-port.ts";
import type { Exchange } from "../exchange.ts";

/** One protocol. `request.model` is the provider's own name for the model. */
export interface Adapter {
  generate(request: ModelRequest, exchange: Exchange): AsyncIterable<ModelChunk>;
  /** Where the protocol has a route for it. */
  countTokens?(request: ModelRequest, exchange: Exchange): Promise<number>;
}

/** For a protocol that takes an effort and no budget. */
export function effortOf({ reasoning }: ModelRequest, exchange: Exchange): ReasoningEffort | undefined {
  if (!reasoning) return undefined;
  const { budget_tokens: budget } = reasoning;
  if (budget === undefined) return reasoning.effort ?? "medium";
  const effort = reasoning.effort ?? (budget <= 4096 ? "low" : budget <= 16_384 ? "medium" : "high");
  exchange.warn("reasoning.budget_tokens", `${exchange.provider.id} takes no budget, so the effort ${effort} was sent`);
  return effort;
}

export function tierOf(request: ModelRequest, exchange: Exchange): string | undefined {
  if (!request.fast) return undefined;
  if (!exchange.quirks.fastTier) exchange.ignore(request, ["fast"]);
  return exchange.quirks.fastTier ?? undefined;
}

export function ignoreCacheHints({ cache }: ModelRequest, exchange: Exchange, hints: ("key" | "long")[]): void {
  for (const hint of hints) {
    if (cache?.[hint]) exchange.warn(`cache.${hint}`, `${exchange.provider.id} takes no such hint, so it was ignored`);
  }
}

export function refusePrefill({ prefill }: ModelRequest, exchange: Exchange): void {
  if (prefill) throw exchange.refusal("prefill", "cannot continue an assistant message. End with a user message.");
}
