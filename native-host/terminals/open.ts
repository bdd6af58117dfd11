/** Which terminals have a shell, and the record of each one's start and end. */
import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import type { ActivityEntry } from "../../contracts/activity.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { ActivityCapability } from "../../contracts/host/activity.ts";
import type { TerminalsCapability } from "../../contracts/host/terminals.ts";
import { noShell, type ShellState } from "../../contracts/terminals.ts";
import { type Keeper, startKeeper } from "./keeper.ts";
import { shellLaunch } from "./launch.ts";

export interface TerminalsOptions {
  env: NodeJS.ProcessEnv;
  activity: Pick<ActivityCapability, "record" | "watch">;
  log: Logger;
  changed(): void;
}

interface Held {
  keeper: Keeper;
  exit_code: number | null;
  closing: boolean;
  /** Settles when its end is in the activity log. */
  recorded?: Promise<unknown>;
}

export function openTerminals({
  env,
  activity,
  log,
  changed,
}: TerminalsOptions): TerminalsCapability & { close(): void } {
  const held = new Map<string, Held>();
  let current: Keeper | undefined;

  function keeper(): Keeper {
    if (current) return current;
    const started = startKeeper(log, () => {
      if (current !== started) return;
      current = undefined;
      held.clear();
      changed();
    });
    current = started;
    return started;
  }

  function close(): void {
    current?.stop();
    current = undefined;
  }

  function forget(id: string, shell: Held): void {
    if (held.get(id) === shell) held.delete(id);
    if (held.size === 0) close();
  }

  function find(id: string): Held {
    const shell = held.get(id);
    if (!shell) throw noShell();
    return shell;
  }

  async function recordEnd(id: string, shell: Held, opened: ActivityEntry): Promise<void> {
    const began = new Date();
    const entry = { ...opened, name: "Shell ended", key: `terminal:${randomUUID()}`, outcome: "interrupted" } as const;
    const watching = new AbortController();
    const watched = activity.watch({ ...entry, at: began.toISOString() }, watching.signal);
    watched.catch(() => {});
    try {
      shell.exit_code = await shell.keeper.calls.call("exited", { id });
      changed();
      const outcome = shell.closing || shell.exit_code === 0 ? "succeeded" : "failed";
      const purpose = shell.closing ? "close" : "exit";
      await activity.record({ ...entry, outcome, purpose, duration_ms: Date.now() - began.getTime() });
    } finally {
      watching.abort();
    }
  }

  const stateOf = ({ exit_code }: Held): ShellState => ({
    state: exit_code === null ? "running" : "exited",
    exit_code,
  });

  return {
    states: async () => Object.fromEntries([...held].map(([id, shell]) => [id, stateOf(shell)])),
    async open({ id, folder, session_id, columns = 80, rows = 24 }) {
      const launch = await shellLaunch(env, folder);
      if (held.get(id)?.exit_code === null) throw new RoostError("conflict", "This terminal's shell still runs.");
      const shell: Held = { keeper: keeper(), exit_code: null, closing: false };
      held.set(id, shell);
      const entry: ActivityEntry = {
        ...{ kind: "terminal", locality: "local", name: "Shell started", outcome: "succeeded" },
        ...{ session_id, caller: "owner", detail: launch.folder },
      };
      try {
        await activity.record(entry);
        if (shell.closing) throw noShell();
        await shell.keeper.calls.call("open", { id, columns, rows, ...launch });
      } catch (error) {
        forget(id, shell);
        throw error;
      }
      // If that fails, the log has it as interrupted.
      shell.recorded = recordEnd(id, shell, entry).catch(() => {});
      return null;
    },
    async remove({ id, force }) {
      const shell = held.get(id);
      if (!shell) return null;
      const running = !force && (await shell.keeper.calls.call("running", { id }));
      if (running) throw new RoostError("conflict", `${running} is still running in this terminal.`);
      shell.closing = true;
      await shell.keeper.calls.call("remove", { id });
      await shell.recorded;
      forget(id, shell);
      return null;
    },
    async *watch(viewing, signal) {
      const shell = find(viewing.id);
      const { calls } = shell.keeper;
      const leave = (): void => void calls.call("leave", viewing).catch(() => {});
      await calls.call("join", viewing);
      signal?.addEventListener("abort", leave);
      try {
        while (!signal?.aborted) {
          const events = await calls.call("next", viewing).catch(() => []);
          yield* events;
          if (events.at(-1)?.type === "exit") return;
          if (events.length === 0) break;
        }
        // The terminal was closed before this viewer had caught up.
        if (shell.exit_code !== null) yield { type: "exit", exit_code: shell.exit_code };
      } finally {
        leave();
      }
    },
    tell: async (input) => (await held.get(input.id)?.keeper.calls.call("tell", input)) ?? null,
    close,
  };
}
