import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";

type Descriptor = "pipe" | "ipc" | "ignore" | "inherit" | number;

/**
 * Starts a process that cannot outlive this one, even if this one gets SIGKILL. A shell in the child's own process
 * group waits on a pipe that only we hold, and kills the group when it closes. `exec` keeps the pid the child's.
 */
export function spawnTethered(
  command: string,
  args: string[],
  options: Omit<SpawnOptions, "stdio" | "detached"> & { stdio: Descriptor[] },
): ChildProcess {
  const tether = options.stdio.length;
  const closeOthers = options.stdio.map((_, descriptor) => `${descriptor}<&-`).join(" ");
  const script = `(exec ${closeOthers}; read _ <&${tether}; kill -s KILL 0) & exec "$@" ${tether}<&-`;
  const child = spawn("/bin/sh", ["-c", script, "roost-tether", command, ...args], {
    ...options,
    stdio: [...options.stdio, "pipe"],
    detached: true,
  });
  child.once("exit", () => child.stdio[tether]?.destroy());
  return child;
}
