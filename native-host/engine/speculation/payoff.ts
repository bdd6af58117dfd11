const triesPerRound = 6;
const rests = { first: 32, longest: 512 };

/** Rests a draft model after a round of tries that lost time, for twice as long after each such round. */
export class Payoff {
  /** In plain steps. Some of what was saved earlier carries over, so that one unlucky round is forgiven. */
  #saved = 0;
  #tries = 0;
  #resting = 0;
  #nextRest = rests.first;

  /** Counts a step, and says whether to try in it. */
  due(): boolean {
    return this.#resting-- <= 0;
  }

  add(savedSteps: number): void {
    this.#saved += savedSteps;
    if (++this.#tries % triesPerRound > 0) return;
    const lost = this.#saved < 0;
    this.#resting = lost ? this.#nextRest : 0;
    this.#nextRest = lost ? Math.min(this.#nextRest * 2, rests.longest) : rests.first;
    this.#saved = Math.max(0, this.#saved / 2);
  }
}
