import type { Tags } from "./prefix.ts";
import type { Slot } from "./slot.ts";

/**
 * Picks the free sequence for a prompt: the best match, unless that would throw away more of another chat than it
 * saves, and then the one unused for longest.
 */
export function chooseSlot(free: Slot[], prompt: number[], tags: Tags): Slot | undefined {
  const matches = free.map((slot) => ({ slot, shared: slot.offers(prompt, tags.caller) }));
  const [stalest] = matches.toSorted((a, b) => a.slot.lastUsed - b.slot.lastUsed);
  if (!stalest) return undefined;
  return matches
    .filter(({ slot, shared }) => slot.isContinuedBy(prompt, tags) || shared - stalest.shared > slot.length - shared)
    .reduce((best, match) => (match.shared > best.shared ? match : best), stalest).slot;
}
