import { readdirSync, readFileSync } from "node:fs";

/** The memory and the open files of these processes. Linux only. */
export function footprint(pids) {
  const sum = (read) => pids.reduce((total, pid) => total + read(pid), 0);
  return {
    megabytes: Math.round(
      sum((pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1])) / 1024,
    ),
    handles: sum((pid) => readdirSync(`/proc/${pid}/fd`).length),
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
