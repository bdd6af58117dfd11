import { execFileSync } from "node:child_process";

function livingProcesses() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** A process and all that descend from it. */
export function processTree(root, all = livingProcesses()) {
  return [root, ...all.filter(({ parent }) => parent === root).flatMap(({ pid }) => processTree(pid, all))];
}

export function survivors(pids) {
  return livingProcesses()
    .map(({ pid }) => pid)
    .filter((pid) => pids.includes(pid));
}
