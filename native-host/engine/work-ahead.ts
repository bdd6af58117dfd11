/** Only one is computed at a time, and the newest are the likeliest to be needed. */
const mostChats = 4;

/** The work ahead that is under way, one for each chat. */
export class WorkAhead {
  readonly #byChat = new Map<string, AbortController>();

  /** Being replaced, giving way and being cancelled are no failures. */
  async run(
    chat: string,
    signal: AbortSignal | undefined,
    work: (stop: AbortSignal) => Promise<unknown>,
  ): Promise<null> {
    this.#end(chat);
    for (const oldest of [...this.#byChat.keys()].slice(0, 1 - mostChats)) this.#end(oldest);
    const controller = new AbortController();
    const stop = AbortSignal.any(signal ? [signal, controller.signal] : [controller.signal]);
    this.#byChat.set(chat, controller);
    try {
      await work(stop);
    } catch (error) {
      if (!stop.aborted) throw error;
    } finally {
      if (this.#byChat.get(chat) === controller) this.#byChat.delete(chat);
    }
    return null;
  }

  giveWay(): void {
    for (const chat of this.#byChat.keys()) this.#end(chat);
  }

  #end(chat: string): void {
    this.#byChat.get(chat)?.abort();
    this.#byChat.delete(chat);
  }
}
