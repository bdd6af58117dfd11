import { turnOpeningTokens } from "./generation.ts";

export type CachedPrefix = {
  /** How many tokens it has in common with the new prompt, from the start. */
  shared: number;
  held: number;
  lastPromptLength: number;
  lastUsed: number;
};

/**
 * Picks the free sequence for a prompt: the best match, unless that would throw away more of another chat than it
 * saves, and then the one unused for longest.
 */
export function chooseSlot<Slot extends CachedPrefix>(free: Slot[]): Slot | undefined {
  const [stalest] = free.toSorted((a, b) => a.lastUsed - b.lastUsed);
  if (!stalest) return undefined;
  const worthTaking = free.filter(({ shared, held, lastPromptLength }) => {
    const continuesItsChat = shared > 0 && shared >= lastPromptLength - turnOpeningTokens;
    return continuesItsChat || shared - stalest.shared > held - shared;
  });
  return worthTaking.reduce((best, slot) => (slot.shared > best.shared ? slot : best), stalest);
}
