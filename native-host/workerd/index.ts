import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { watchClock } from "../clock.ts";
import { watchRoom } from "../home/space.ts";
import { Backoff } from "../processes/backoff.ts";
import { ownAddress } from "./listening.ts";
import { startWorkerd, type WorkerOptions } from "./process.ts";
import { wakeObjects } from "./wake.ts";

export interface RunningWorker {
  port: number;
  /** Keeps it from running, and so from writing, while `during` does. Its clients only wait. */
  freeze(during: () => void): void;
  /** Copies a deployment's objects and tables into this folder. A local worker's are files of the home. */
  copyStores?(stage: string): Promise<void>;
  stop(): Promise<void>;
}

const bearableDelayMs = 60_000;

/** Keeps a workerd on one port. A failure to start the first time is thrown; later ones are retried. */
export async function superviseWorkerd(options: WorkerOptions & { token: string }): Promise<RunningWorker> {
  const backoff = new Backoff();
  const stopping = new AbortController();
  const { signal } = stopping;
  backoff.started();
  const first = await startWorkerd(options);
  const { port } = first;

  const wake = (delayMs?: number): void =>
    void wakeObjects(`http://${ownAddress}:${port}`, options.token, signal, delayMs).catch(() => {});

  let child: typeof first.child | undefined = first.child;
  // Only a new workerd rings an alarm that has been failing, or ends a wait that began before the clock was set back.
  function startAnew(reason: string): void {
    options.log.info({ child: "workerd", reason }, "restarting");
    child?.kill("SIGKILL");
  }
  const clock = watchClock((byMs) => (byMs < -bearableDelayMs ? startAnew("the clock was set back") : wake(0)));
  const room = watchRoom(options.objectsFolder, () => startAnew("the disk has room again"));

  async function supervise(): Promise<void> {
    for (;;) {
      if (child) {
        const exited = once(child, "exit");
        wake();
        // Whatever workerd acknowledged is on disk, and a drain would wait for ever on open event streams.
        const kill = child.kill.bind(child, "SIGKILL");
        if (signal.aborted) kill();
        signal.addEventListener("abort", kill);
        const [code, killedBy] = await exited;
        signal.removeEventListener("abort", kill);
        options.log.info({ child: "workerd", code, signal: killedBy }, "exited");
      }
      await sleep(backoff.exited(), undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      backoff.started();
      child = await startWorkerd({ ...options, port }).then(
        (started) => started.child,
        (error: unknown) => void options.log.error({ child: "workerd", err: error }, "restart failed"),
      );
    }
  }

  const supervising = supervise();
  return {
    port,
    freeze(during) {
      child?.kill("SIGSTOP");
      try {
        during();
      } finally {
        child?.kill("SIGCONT");
      }
    },
    stop() {
      clock.close();
      room.close();
      stopping.abort();
      return supervising;
    },
  };
}
