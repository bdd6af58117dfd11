import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../../installation.ts";
import { TreeMembers } from "./members.ts";

/** Waits, in a session of its own, on a pipe that only the host holds. */
const watching = `read leader; read _; kill -s STOP -- -$leader; "$@" $$ $leader; kill -s KILL -- -$leader`;

export const graceMs = 1000;

/** Ends a program and all that it starts, when asked and when the host dies. */
export class TreeGuard<Leader extends EventEmitter & { pid?: number }> {
  readonly mark = randomUUID();
  readonly leader: Leader;
  readonly members: TreeMembers;
  readonly #watcher: ChildProcess;

  /** `start` has to spawn it detached, with the mark in `markVariable`. */
  constructor(start: (mark: string) => Leader, failToStart: (error: Error) => void) {
    const { mark } = this;
    const reaper = [process.execPath, packageFile("dist", "reaper.js"), mark];
    this.#watcher = spawn("/bin/sh", ["-c", watching, "roost-watcher", ...reaper], {
      cwd: "/",
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    }).on("error", failToStart);
    try {
      this.leader = start(mark).on("error", failToStart);
    } catch (error) {
      this.#watcher.kill("SIGKILL");
      throw error;
    }
    const { pid: leader = Number.NaN } = this.leader;
    this.#watcher.stdin?.on("error", () => {}).write(`${leader}\n`);
    this.members = new TreeMembers({ mark, watcher: this.#watcher.pid ?? Number.NaN, leader });
  }

  /** Asks first, so that a program can remove its lock files. */
  async end(): Promise<void> {
    this.members.signal("SIGTERM");
    const emptied = async (): Promise<void> => {
      const deadline = Date.now() + graceMs;
      for (let wait = 2; Date.now() < deadline && this.members.list().length > 0; wait *= 1.5) await sleep(wait);
    };
    await emptied();
    this.members.kill();
    await emptied();
    this.#watcher.kill("SIGKILL");
  }

  kill(): void {
    this.members.kill();
    this.#watcher.kill("SIGKILL");
  }
}
