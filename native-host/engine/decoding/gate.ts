/** Lets the host stop this process's computing between steps, while another has the cores. It begins closed. */
export class Gate {
  readonly #passing = new Set<Promise<unknown>>();
  #closed: PromiseWithResolvers<void> | undefined = Promise.withResolvers();

  async pass<Result>(step: () => Promise<Result>): Promise<Result> {
    while (this.#closed) await this.#closed.promise;
    const running = step();
    this.#passing.add(running);
    return running.finally(() => this.#passing.delete(running));
  }

  /** Resolves once the steps under way have ended. */
  async close(): Promise<null> {
    this.#closed ??= Promise.withResolvers();
    await Promise.allSettled(this.#passing);
    return null;
  }

  open(): null {
    this.#closed?.resolve();
    this.#closed = undefined;
    return null;
  }
}
