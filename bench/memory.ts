import { execFileSync } from "node:child_process";

/** The resident memory of a process and all its descendants. Pages that they share count once for each. */
export function treeMemory(root: number): { megabytes: number; processes: number } {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number) as [pid: number, parent: number, kibibytes: number]);
  const tree = rows.filter(([pid]) => pid === root);
  for (const [member] of tree) tree.push(...rows.filter(([, parent]) => parent === member));
  return { megabytes: (tree.reduce((sum, row) => sum + row[2], 0) * 1024) / 1e6, processes: tree.length };
}
