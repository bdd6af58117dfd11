import type { Resident } from "./resident.ts";

const turnMs = 500;

/**
 * Lets one process compute at a time, since each uses every core. The most urgent work has them, and equals take
 * turns. A chat process begins paused.
 */
export class Turns {
  readonly #residents: ReadonlySet<Resident>;
  #holder: Resident | undefined;
  #handover: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #lent = false;

  constructor(residents: ReadonlySet<Resident>) {
    this.#residents = residents;
  }

  /** Runs `work` while no resident computes. One caller at a time. */
  async lend<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#lent = true;
    this.review();
    try {
      await this.#handover;
      return await work();
    } finally {
      this.#lent = false;
      this.review();
    }
  }

  review(turnIsOver = false): void {
    const busy = [...this.#residents].filter(({ users }) => users.size > 0);
    const top = Math.min(...busy.map(({ rank }) => rank));
    const urgent = busy.filter(({ rank }) => rank === top);
    const loaded = urgent.filter(({ process }) => process.placement);
    const entitled = loaded.length > 0 ? loaded : urgent;
    const at = this.#holder ? entitled.indexOf(this.#holder) : -1;
    const next = at >= 0 && !turnIsOver ? this.#holder : entitled[(at + 1) % entitled.length];
    this.#handTo(this.#lent ? undefined : (next ?? this.#holder));
    if (urgent.length < 2) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.review(true);
    }, turnMs).unref();
  }

  #handTo(next: Resident | undefined): void {
    const last = this.#holder;
    if (next === last) return;
    this.#holder = next;
    // A process that has failed computes nothing either.
    this.#handover = this.#handover
      .then(() => last?.process.call("pause", null).catch(() => {}))
      .then(() => void next?.process.call("resume", null).catch(() => {}));
  }
}
