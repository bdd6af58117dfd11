import { setTimeout as sleep } from "node:timers/promises";
import { type TerminalEvent, terminalLimits } from "../../contracts/terminals.ts";
import type { Change, Snapshot } from "./screen.ts";

/** A snapshot is dear, and under a flood each would be out of date at once. */
const betweenSnapshotsMs = 250;
/** Output that follows other output waits for a frame, so that a flood costs the host few calls. */
const frameMs = 20;

/** One page's share of a terminal. It never holds up the program: one that falls behind skips to a new snapshot. */
export class Viewer {
  readonly #snapshot: () => Snapshot;
  #events: TerminalEvent[] = [];
  #behind = true;
  #rested: Promise<unknown> = Promise.resolve();
  #frame: Promise<unknown> = Promise.resolve();
  /** Unacknowledged characters of the last snapshot, which may be longer than the limit, and of output since. */
  #unseen = { screen: 0, output: 0 };
  #exitCode: number | undefined;
  #left = false;
  #wake = (): void => {};

  constructor(snapshot: () => Snapshot) {
    this.#snapshot = snapshot;
  }

  show(change: Change): void {
    if (this.#behind) return;
    const last = this.#events.at(-1);
    const unseen = this.#unseen.output + (change.type === "output" ? change.data.length : 0);
    this.#behind = unseen > terminalLimits.unseenCharacters;
    if (!this.#behind) {
      this.#unseen.output = unseen;
      if (change.type === "output" && last?.type === "output") last.data += change.data;
      else this.#events.push({ ...change });
    }
    this.#wake();
  }

  acknowledge(characters: number): void {
    const { screen, output } = this.#unseen;
    const ofScreen = Math.min(screen, characters);
    this.#unseen = { screen: screen - ofScreen, output: Math.max(0, output - (characters - ofScreen)) };
    this.#wake();
  }

  exit(code: number): void {
    this.#exitCode = code;
    this.#wake();
  }

  leave(): void {
    this.#left = true;
    this.#wake();
  }

  /** Waits for events. None means that it has left. */
  async next(): Promise<TerminalEvent[]> {
    await this.#frame;
    for (;;) {
      if (this.#events[0]) {
        this.#frame = sleep(frameMs);
        return this.#events.splice(0);
      }
      if (!this.#behind && this.#exitCode !== undefined) return [{ type: "exit", exit_code: this.#exitCode }];
      if (this.#left) return [];
      if (this.#behind && this.#unseen.screen + this.#unseen.output === 0) return [await this.#catchUp()];
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  async #catchUp(): Promise<Snapshot> {
    await this.#rested;
    const snapshot = this.#snapshot();
    this.#behind = false;
    this.#unseen.screen = snapshot.data.length;
    this.#rested = sleep(betweenSnapshotsMs);
    return snapshot;
  }
}
