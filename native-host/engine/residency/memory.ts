import { freemem, totalmem } from "node:os";

/** A process and a modest context. The context is cut to fit what is left. */
const overheadBytes = 600e6;

/** The memory that one more model may take, beside resident ones whose weights have these sizes. */
export function roomBeside(weights: number[]): number {
  const resident = weights.reduce((sum, bytes) => sum + bytes, 0);
  const total = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  // Linux counts mapped weights as available. macOS counts no cache as free, so its figure says nothing.
  const available = process.platform === "linux" ? freemem() : total;
  return Math.min(available, total * 0.9 - weights.length * overheadBytes) - resident - overheadBytes;
}
