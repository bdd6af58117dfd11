/** A chat's place at a coding agent: its process, and the one prompt that is under way. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type * as acp from "@agentclientprotocol/sdk";
import { coderTrouble } from "../../contracts/coders.ts";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { CoderPrompt } from "../../contracts/host/coders.ts";
import { Connection, coderFailed, deaf, wantsSignIn } from "./connection.ts";
import { Exchange } from "./exchange.ts";
import { Journal } from "./journal.ts";
import { activityOf, type Surroundings, startOf } from "./surroundings.ts";
import { cannotResume, openThread, resumes } from "./thread.ts";

const windDownMs = 5000;
const notAgain = "The message is not sent again. Send a new one, and it goes on in the same thread.";

interface Opened {
  thread: string;
  hello: acp.InitializeResponse;
  /** What it was started with. */
  basis: string;
}

function blocksOf({ text, images }: CoderPrompt, { agentCapabilities }: acp.InitializeResponse): acp.ContentBlock[] {
  const seen = images.flatMap((url): acp.ContentBlock[] => {
    const [, mimeType, data] = /^data:(image\/[^;]+);base64,(.*)$/s.exec(url) ?? [];
    return mimeType && data && agentCapabilities?.promptCapabilities?.image ? [{ type: "image", mimeType, data }] : [];
  });
  return [{ type: "text", text }, ...seen];
}

export class Seat {
  readonly #journal: Journal;
  readonly #around: Surroundings;
  #connection: Connection | undefined;
  #opened: Opened | undefined;
  #work: Promise<void> = Promise.resolve();
  exchange: Exchange | undefined;
  usedAt = Date.now();

  constructor(around: Surroundings, chat: string) {
    this.#around = around;
    this.#journal = new Journal(around.home.coders, chat);
  }

  get isBusy(): boolean {
    return this.exchange?.isOver === false;
  }

  get hasProcess(): boolean {
    return this.#connection?.isOpen ?? false;
  }

  /** Ending the process of an agent that cannot resume would cost the chat its thread. */
  get mayRest(): boolean {
    return !this.isBusy && (!this.hasProcess || !this.#opened || resumes(this.#opened.hello));
  }

  /** The prompt's exchange, begun now unless it is the one under way. An earlier one is cancelled first. */
  join(prompt: CoderPrompt): Exchange {
    const current = this.exchange;
    // One that failed before it was sent may be tried again.
    if (current?.prompt.id === prompt.id && (current.thread || !(current.isOver || current.cancelled))) return current;
    const earlier = this.stop();
    const exchange = new Exchange(prompt);
    this.exchange = exchange;
    this.#work = earlier
      .then(() => this.#carry(exchange))
      .then(
        (reason) => exchange.finish(reason),
        (thrown: unknown) => exchange.fail(toRoostError(thrown)),
      )
      .finally(() => {
        this.usedAt = Date.now();
      });
    return exchange;
  }

  /** An agent that does not heed the cancellation loses its process. */
  async stop(): Promise<void> {
    const [exchange, work] = [this.exchange, this.#work];
    if (!exchange || exchange.isOver) return;
    const connection = this.#connection;
    if (exchange.thread) connection?.agent.notify("session/cancel", { sessionId: exchange.thread }).catch(() => {});
    exchange.cancel();
    if (await Promise.race([work, sleep(windDownMs, true, { ref: false })])) await this.#connection?.end();
    await work;
  }

  async close(): Promise<void> {
    this.exchange?.cancel();
    await this.#connection?.end();
    await this.#work;
    await this.#connection?.end();
  }

  async #carry(exchange: Exchange): Promise<acp.StopReason> {
    const { id, chat, agent, turn, folder, launch } = exchange.prompt;
    const { changes, record } = this.#around;
    const before = await this.#journal.read();
    if (before.sent === id) {
      throw coderFailed(
        `Roost stopped while ${launch.name} had this message, so how far it got is not known. ${notAgain}`,
        coderTrouble.delivery,
      );
    }
    const { connection, thread, hello } = await this.#open(exchange);
    await record(activityOf(launch, "prompt", { session_id: chat, agent_id: agent }));
    const change = { chat, effect: `${id}/${randomUUID()}` };
    await changes.before({ ...change, turn, folder, tool: launch.id, label: launch.name });
    try {
      await this.#journal.write({
        bindings: { ...before.bindings, [launch.id]: { thread, folder, last: id } },
        sent: id,
      });
      if (exchange.cancelled) {
        await this.#journal.write(before);
        return "cancelled";
      }
      exchange.thread = thread;
      connection.listener = exchange;
      const prompt = blocksOf(exchange.prompt, hello);
      return (await connection.agent.request("session/prompt", { sessionId: thread, prompt })).stopReason;
    } catch (thrown) {
      if (!exchange.thread) throw thrown;
      const error = await connection.explain(thrown);
      if (!wantsSignIn(thrown) || exchange.hasActed)
        throw coderFailed(`${error.message} ${notAgain}`, coderTrouble.delivery);
      // It has refused the prompt outright, so this is the one failure after which the prompt may be sent again.
      await this.#journal.write(before);
      exchange.thread = undefined;
      await connection.end();
      throw error;
    } finally {
      connection.listener = deaf;
      await changes.after(change);
    }
  }

  async #open(exchange: Exchange): Promise<Opened & { connection: Connection }> {
    const { chat, agent, folder, launch } = exchange.prompt;
    const { env, redact, record } = this.#around;
    const binding = await this.#journal.binding(launch.id);
    if (binding && binding.folder !== folder) throw cannotResume(launch.name, `It works in ${binding.folder}.`);
    const basis = JSON.stringify([launch, folder]);
    if (this.#connection?.isOpen && this.#opened?.basis === basis && this.#opened.thread === binding?.thread)
      return { ...this.#opened, connection: this.#connection };

    await this.#connection?.end();
    this.#opened = undefined;
    await record(startOf(launch, { session_id: chat, agent_id: agent }));
    if (exchange.cancelled) throw new RoostError("cancelled", "It was stopped before it was sent.");
    const connection = new Connection(launch, folder, env, redact);
    this.#connection = connection;
    try {
      const hello = await connection.greet();
      this.#opened = { hello, basis, thread: await openThread(connection, hello, folder, binding) };
      return { ...this.#opened, connection };
    } catch (thrown) {
      const error = await connection.explain(thrown);
      await connection.end();
      throw error;
    }
  }
}
