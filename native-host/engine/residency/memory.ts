import { freemem } from "node:os";
import { usableMemory } from "../../usable-memory.ts";

/** A process and a modest context. */
const overheadBytes = 600e6;
const spareBytes = 200e6;

/** Linux counts mapped weights as available. macOS counts no cache as free, so its figure says nothing. */
const availableMemory = (): number => (process.platform === "linux" ? freemem() : usableMemory());

/** The memory that one more model may take, beside resident ones whose weights have these sizes. */
export function roomBeside(weights: number[]): number {
  const resident = weights.reduce((sum, bytes) => sum + bytes, 0);
  return Math.min(availableMemory(), usableMemory() * 0.9 - weights.length * overheadBytes) - resident - overheadBytes;
}

/** The memory that a loaded model's cache may still take, without pushing its weights out. */
export function roomForCache(weights: number): number {
  return Math.min(availableMemory(), usableMemory() * 0.9) - weights - spareBytes;
}
