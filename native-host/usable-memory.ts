import { totalmem } from "node:os";

/** The machine's memory, or the container's limit if that is lower. */
export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}
