/** What the host and the terminals' process ask of each other. */
import type { Told, Viewing } from "../../contracts/host/terminals.ts";
import type { TerminalEvent, TerminalSize } from "../../contracts/terminals.ts";

export interface Launch extends TerminalSize {
  argv: string[];
  folder: string;
  env: NodeJS.ProcessEnv;
}

export interface KeeperMethods {
  open(input: Launch & { id: string }): Promise<null>;
  /** Resolves with the exit code, once all of its processes are gone. */
  exited(input: { id: string }): Promise<number>;
  /** Names what runs besides the shell, if anything does. */
  running(input: { id: string }): Promise<string | null>;
  remove(input: { id: string }): Promise<null>;
  join(input: Viewing): Promise<null>;
  /** Waits for events. None means that no more will come. */
  next(input: Viewing): Promise<TerminalEvent[]>;
  tell(input: Viewing & { told: Told[] }): Promise<null>;
  leave(input: Viewing): Promise<null>;
}
