import { ranks } from "../priority.ts";

export type Need = { rank: number; tokens: number; writing: boolean };
export type BatchSizes = { full: number; brief: number };

/**
 * Each answer being written gets its tokens. The most urgent prompts share the rest, the one nearest its end first.
 * They get only a brief step while a stream would stall, or while a person might come and have to wait for it.
 */
export function shareBatch<One extends Need>(needs: One[], { full, brief }: BatchSizes): Map<One, number> {
  const top = Math.min(...needs.map(({ rank }) => rank));
  const ordered = needs.toSorted((a, b) => a.tokens - b.tokens);
  const allowances = new Map<One, number>();
  let room = full;
  const grant = (need: One): void => {
    allowances.set(need, Math.min(need.tokens, room));
    room -= Math.min(need.tokens, room);
  };
  ordered.filter(({ writing }) => writing).forEach(grant);
  if (allowances.size > 0 || top > ranks.person) room = Math.min(room, brief);
  ordered.filter(({ writing, rank }) => !writing && rank === top).forEach(grant);
  return allowances;
}
