import type { Logger } from "pino";
import { RoostError } from "../../contracts/errors.ts";
import { packageFile } from "../installation.ts";
import { Calls, type Message } from "../processes/calls.ts";
import { spawnTethered } from "../processes/tether.ts";
import type { KeeperMethods } from "./protocol.ts";

export interface Keeper {
  calls: Calls<KeeperMethods>;
  stop(): void;
}

/**
 * The process that holds every terminal. In the host, a flood of output would hold up the rest of Roost, and node-pty's
 * descriptors, which stay open across `exec`, would pass to each agent's command and each sandbox.
 */
export function startKeeper(log: Logger, onGone: () => void): Keeper {
  const child = spawnTethered(process.execPath, ["--max-semi-space-size=4", packageFile("dist", "terminals.js")], {
    cwd: "/",
    env: {},
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  log.info({ child: "terminals", child_pid: child.pid }, "started");
  const lost = new RoostError("unavailable", "The terminals' process has stopped. Its log in Roost's home says why.");
  const calls: Calls<KeeperMethods> = new Calls(
    (message) => void child.send(message, (error) => error && calls.fail(lost)),
    async () => null,
  );
  let output = "";
  child.stderr?.on("data", (text) => {
    output = (output + text).slice(-600);
  });
  child.on("message", (message: Message) => calls.receive(message));
  const gone = (): void => {
    if (!child.killed) log.warn({ child: "terminals", output }, "stopped at work");
    onGone();
    calls.fail(lost);
  };
  child.once("exit", gone).once("error", gone);
  return { calls, stop: () => void child.kill("SIGKILL") };
}
