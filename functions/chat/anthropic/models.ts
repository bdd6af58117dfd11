/** The list of models in Anthropic's shape. */
import { z } from "zod";
import { parseInput } from "../../../contracts/errors.ts";
import type { ListedModel } from "../../../contracts/models.ts";

const paging = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(20),
  after_id: z.string().optional(),
  before_id: z.string().optional(),
});

export function toAnthropicModel({ id, created, context_length }: ListedModel): object {
  const created_at = new Date(created * 1000).toISOString();
  return { type: "model", id, display_name: id, created_at, max_input_tokens: context_length ?? null };
}

export function toAnthropicPage(models: ListedModel[], { url }: Request): object {
  const { limit, after_id, before_id } = parseInput(paging, Object.fromEntries(new URL(url).searchParams));
  const chatModels = models.filter(({ kind }) => kind !== "embedding");
  const at = chatModels.findIndex(({ id }) => id === (before_id ?? after_id));
  const rest = before_id ? chatModels.slice(0, Math.max(at, 0)) : chatModels.slice(at + 1);
  const page = before_id ? rest.slice(-limit) : rest.slice(0, limit);
  return {
    data: page.map(toAnthropicModel),
    has_more: rest.length > page.length,
    first_id: page[0]?.id ?? null,
    last_id: page.at(-1)?.id ?? null,
  };
}
