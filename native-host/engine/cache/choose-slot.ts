import { continues, type Held, sharedLength } from "./prefix.ts";

/**
 * Picks the free sequence for a prompt: the best match, unless that would throw away more of another chat than it
 * saves, and then the one unused for longest.
 */
export function chooseSlot<Slot extends Held & { lastUsed: number }>(free: Slot[], prompt: number[]): Slot | undefined {
  const matches = free.map((slot) => ({ slot, shared: sharedLength(slot.tokens, prompt) }));
  const [stalest] = matches.toSorted((a, b) => a.slot.lastUsed - b.slot.lastUsed);
  if (!stalest) return undefined;
  return matches
    .filter(({ slot, shared }) => continues(prompt, slot) || shared - stalest.shared > slot.tokens.length - shared)
    .reduce((best, match) => (match.shared > best.shared ? match : best), stalest).slot;
}
