import { randomUUID } from "node:crypto";
import { mcpToolOf } from "../../client/mcp-wording.ts";
import { applyEvent } from "../../client/session-view.ts";
import { type Approval, type ApprovalAnswer, approvalRoutes } from "../../contracts/approvals.ts";
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import { reviewNotice } from "../../contracts/privacy.ts";
import { secretAskedBy } from "../../contracts/sandbox-secrets.ts";
import { sessionRoutes as routes, type SessionOptions, type SessionView } from "../../contracts/sessions.ts";
import { relayQuestions } from "../mcp/questions.ts";
import { reviewInChat } from "../privacy/review.ts";
import { askSecret } from "../sandbox/secret-prompt.ts";
import { askApproval, showApproval } from "./decisions.ts";
import type { Link } from "./link.ts";
import { Narrator } from "./narrator.ts";
import type { Screen } from "./screen.ts";
import type { Terminal } from "./terminal.ts";

export interface Surroundings {
  link: Link;
  screen: Screen;
  /** Lends the terminal for one decision. It gives undefined where nobody can be asked. */
  withTerminal<Result>(use: (terminal: Terminal) => Promise<Result>): Promise<Result> | undefined;
  /** With nobody to ask, stay until an approval is answered elsewhere. */
  wait: boolean;
}

export type Ending = "done" | "cancelled" | "failed" | "waiting";

/** One chat as seen from a terminal: it starts a turn, shows it, and asks what the turn asks. */
export class Conversation {
  view: SessionView;
  readonly link: Link;
  readonly screen: Screen;
  readonly withTerminal: Surroundings["withTerminal"];
  readonly #wait: boolean;
  readonly #shown = new Set<string>();

  constructor(view: SessionView, around: Surroundings) {
    this.view = view;
    this.link = around.link;
    this.screen = around.screen;
    this.withTerminal = around.withTerminal;
    this.#wait = around.wait;
  }

  get params(): { id: string } {
    return { id: this.view.id };
  }

  async refresh(): Promise<void> {
    this.view = await this.link.call(routes.show, { params: this.params });
  }

  async change(body: Partial<SessionOptions>): Promise<void> {
    this.view = await this.link.call(routes.change, { params: this.params, body });
  }

  send(text: string, attachments?: string[]): Promise<Ending> {
    const headers = { "idempotency-key": randomUUID() };
    return this.follow(async () => {
      await this.refresh();
      return (await this.link.call(routes.submit, { params: this.params, body: { text, attachments }, headers })).id;
    });
  }

  answer(approval: Approval, body: Pick<ApprovalAnswer, "decision"> & Partial<ApprovalAnswer>): Promise<Ending> {
    return this.follow(async () => {
      await this.link.call(approvalRoutes.answer, { params: { ...this.params, approval: approval.id }, body });
      this.#shown.add(approval.id);
      return undefined;
    });
  }

  /** These routes take no key, so they are sent once, when the server is known to be up. */
  act(action: "retry" | "resume" | "approvePlan"): Promise<Ending> {
    return this.follow(async () => {
      await this.refresh();
      const { state, error, approvals, question } = this.view;
      if (action === "resume" && !error && (state === "idle" || question || approvals[0]))
        throw new RoostError("conflict", "This chat has no turn that paused or failed.");
      await this.link.callOnce(routes[action], { params: this.params });
      // The view has yet to hear of it.
      this.view = { ...this.view, state: "running", question: null };
      return undefined;
    });
  }

  /**
   * Shows a turn until it ends or cannot go on. `begin` starts it, and gives its message's id if that may have to queue.
   * The first Ctrl-C cancels the turn, and the second leaves without waiting for that.
   */
  async follow(begin: () => Promise<string | undefined> = async () => undefined): Promise<Ending> {
    const leaving = new AbortController();
    const turn = { queued: undefined as string | undefined, cancelled: false };
    let begun: Promise<unknown> = Promise.resolve();
    const interrupt = (): void => {
      if (turn.cancelled) {
        leaving.abort();
        return;
      }
      turn.cancelled = true;
      this.screen.say("Cancelling. Press Ctrl-C again to stop waiting for that.", "dim");
      begun.then(() => this.#cancel(turn.queued)).catch((error: unknown) => leaving.abort(error));
    };
    process.on("SIGINT", interrupt);
    this.link.signal = leaving.signal;
    try {
      begun = begin().then((id) => Object.assign(turn, { queued: id }));
      await begun;
      return await this.#watch(turn, interrupt, leaving.signal);
    } finally {
      leaving.abort();
      process.off("SIGINT", interrupt);
      this.link.signal = undefined;
      this.screen.endLines();
    }
  }

  async #watch(
    turn: { queued: string | undefined; cancelled: boolean },
    interrupt: () => void,
    signal: AbortSignal,
  ): Promise<Ending> {
    const narrator = new Narrator(this.screen);
    const mayAsk = new Set<string | undefined>();
    const stuck = async (): Promise<boolean> =>
      this.view.state === "waiting" && !turn.cancelled && !(await this.#decide(interrupt, signal));
    if (!turn.queued) {
      narrator.catchUp(this.view);
      if (this.view.state === "idle") return this.view.error ? "failed" : "done";
      if (this.view.question || (await stuck())) return "waiting";
    } else if (this.view.state === "running" || this.view.approvals[0]) {
      this.screen.work("This chat is busy, so the message is queued.");
    }
    for await (const event of this.link.follow(this.view.id, this.view.cursor, signal)) {
      this.view = applyEvent(this.view, event);
      if (!turn.queued) narrator.tell(event);
      else if ("message_id" in event && event.message_id === turn.queued) {
        if (event.type === "message.removed") return "cancelled";
        turn.queued = undefined;
      }
      if (event.type === "tool.started" && mcpToolOf(event.tool ?? "")) mayAsk.add(event.effect_id);
      if (event.type === "tool.output" && mayAsk.has(event.effect_id) && !turn.cancelled)
        await relayQuestions(this, event.effect_id, this.#shown, interrupt, signal);
      if (event.type === "turn.finished" && !turn.queued) return this.view.question ? "waiting" : event.reason;
      if (!this.view.question && (await stuck())) return "waiting";
    }
    throw signal.reason;
  }

  /** A message that waits behind another's turn is taken back, and that turn is left alone. */
  async #cancel(queued: string | undefined): Promise<void> {
    try {
      if (queued)
        return void (await this.link.call(routes.removeQueued, { params: { ...this.params, message: queued } }));
    } catch (error) {
      if (toRoostError(error).code !== "conflict") throw error;
    }
    await this.link.call(routes.cancel, { params: this.params });
  }

  /** False if the turn cannot go on from here. */
  async #decide(interrupt: () => void, signal: AbortSignal): Promise<boolean> {
    const { approvals, id } = this.view;
    if (this.view.notice === reviewNotice) return reviewInChat(this, this.#wait, interrupt, signal);
    const approval = approvals.find((one) => !this.#shown.has(one.id));
    if (!approval) return approvals.length > 0;
    showApproval(this.screen, approval, id);
    const asking = this.withTerminal((terminal) => this.#ask(terminal, approval, interrupt, signal));
    if (!asking && !this.#wait) return false;
    if (!asking) this.screen.say("Waiting for an answer in the web app, or from `roost approvals`.");
    await asking;
    this.#shown.add(approval.id);
    return true;
  }

  async #ask(terminal: Terminal, approval: Approval, interrupt: () => void, leaving: AbortSignal): Promise<void> {
    const settled = new AbortController();
    const signal = AbortSignal.any([settled.signal, leaving]);
    const watching = async (): Promise<void> => {
      for await (const { status } of this.link.follow(this.view.id, this.view.cursor, signal))
        if (status?.approvals?.every(({ id }) => id !== approval.id)) return settled.abort();
    };
    // The turn's own stream meets the same failure, and reports it.
    watching().catch(() => {});
    const body = await (secretAskedBy(approval)
      ? askSecret(terminal, this.link, approval, signal)
      : askApproval(terminal, approval, this.view, signal));
    const elsewhere = settled.signal.aborted;
    settled.abort();
    if (elsewhere) return this.screen.say("That was answered or withdrawn elsewhere.", "dim");
    if (!body) return interrupt();
    const params = { ...this.params, approval: approval.id };
    await this.link.call(approvalRoutes.answer, { params, body }).catch((thrown: unknown) => {
      const error = toRoostError(thrown);
      if (error.code !== "conflict") throw error;
      this.screen.say(error.message, "yellow");
    });
  }
}
