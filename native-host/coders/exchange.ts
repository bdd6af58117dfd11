/**
 * One prompt and all that the agent does about it, cut into the steps of Roost's loop: some text, then one call. The
 * steps stay in memory, so a restarted workerd reads its step again from the start.
 */
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type * as acp from "@agentclientprotocol/sdk";
import type { RoostError } from "../../contracts/errors.ts";
import type { CallProgress, CoderPrompt, PermissionRequest } from "../../contracts/host/coders.ts";
import type { FinishReason, ModelChunk } from "../../contracts/model-port.ts";
import type { ToolOutcome } from "../../contracts/tools.ts";
import { type Call, checklist, hasEnded, merged, outputOf, requestOf, resultOf, type Shown, show } from "./calls.ts";
import { type Listener, withdrawn } from "./connection.ts";

// An agent says that a call is under way before it asks for permission, so a call is not shown at once.
const unaskedMs = 1000;
// Results are stored in order. After this long, a call that still runs makes way for one that asks.
const makeWayMs = 2000;
const usage = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };

const reasons: Partial<Record<acp.StopReason, FinishReason>> = {
  max_tokens: "length",
  max_turn_requests: "length",
  refusal: "content_filter",
};

/** A call of the agent's, as it stands now. */
interface Tracked {
  call: Call;
  /** The row that will take its result. */
  row?: Row;
  timer?: NodeJS.Timeout;
}

/** A call in the transcript. One of the agent's gets another if it asks again, or has made way. */
interface Row {
  id: string;
  tracked?: Tracked;
  asked?: Call;
  /** Present until its request is answered. */
  decide?: (decision: "allow" | "reject" | "withdraw") => void;
  result?: ToolOutcome;
}

interface Step {
  chunks: ModelChunk[];
  row?: Row;
}

export class Exchange implements Listener {
  readonly prompt: CoderPrompt;
  readonly begunAt = Date.now();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #steps: Step[] = [];
  readonly #calls = new Map<string, Tracked>();
  #open: Step = { chunks: [] };
  #ending: { error?: RoostError } | undefined;
  #messageId: string | undefined;
  /** The agent's own id for the conversation, once the prompt is on its way. */
  thread: string | undefined;
  cancelled = false;

  constructor(prompt: CoderPrompt) {
    this.prompt = prompt;
    this.#steps.push(this.#open);
  }

  get isOver(): boolean {
    return this.#ending !== undefined;
  }

  get hasActed(): boolean {
    return this.#calls.size > 0;
  }

  update({ sessionId, update }: acp.SessionNotification): void {
    if (sessionId !== this.thread || this.#ending) return;
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk":
        this.#say(update.sessionUpdate === "agent_message_chunk" ? "text" : "reasoning", update);
        break;
      case "tool_call":
      case "tool_call_update":
        this.#progress(this.#track(update));
        break;
      case "plan":
        this.#addRow(checklist(update.entries));
    }
    this.#changes.emit("change");
  }

  async permission({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    if (this.cancelled || this.#ending) return withdrawn;
    const tracked = this.#track({ ...toolCall, status: "pending" });
    const { promise, resolve } = Promise.withResolvers<"allow" | "reject" | "withdraw">();
    if (tracked.row) tracked.row.result ??= { outcome: "succeeded", text: "It went on to ask for permission." };
    const row = this.#addRow(show(tracked.call, this.prompt.folder), tracked);
    row.asked = tracked.call;
    row.decide = (decision) => {
      row.decide = undefined;
      resolve(decision);
    };
    this.#changes.emit("change");
    const decision = await promise;
    // Never its "always", which Roost could not take back. Roost's own grants answer the next time.
    const option = options.find(({ kind }) => kind === `${decision}_once`);
    return option ? { outcome: { outcome: "selected", optionId: option.optionId } } : withdrawn;
  }

  cancel(): void {
    this.cancelled = true;
    for (const { row } of this.#steps) row?.decide?.("withdraw");
  }

  finish(reason: acp.StopReason): void {
    const { chunks } = this.#open;
    if (!chunks.some((chunk) => chunk.type === "text" && chunk.text.trim()))
      chunks.push({ type: "text", text: `(${this.prompt.launch.name} ended its turn here.)` });
    chunks.push({ type: "finish", reason: reasons[reason] ?? "stop", usage });
    this.#end({});
  }

  fail(error: RoostError): void {
    this.#end({ error });
  }

  async *answer(after: string | null, signal?: AbortSignal): AsyncGenerator<ModelChunk> {
    const dealtWith = this.#steps.findIndex(({ row }) => row?.id === after) + 1;
    for (const step of this.#steps.slice(0, dealtWith)) {
      step.row?.decide?.("reject");
      step.chunks = [];
    }
    const { chunks } = this.#steps[dealtWith] ?? this.#open;
    yield { type: "start", warnings: [] };
    for (let at = 0; ; ) {
      const chunk = chunks[at];
      if (chunk) {
        at++;
        yield chunk;
        if (chunk.type === "finish") return;
      } else if (this.#ending?.error) throw this.#ending.error;
      else await once(this.#changes, "change", { signal });
    }
  }

  async asks(id: string): Promise<PermissionRequest | null> {
    const row = this.#row(id);
    return row?.decide && row.asked ? requestOf(row.asked, this.prompt.folder) : null;
  }

  async *follow(id: string, reported: number, signal?: AbortSignal): AsyncGenerator<CallProgress> {
    const row = this.#row(id);
    if (!row?.tracked) return;
    const { tracked } = row;
    row.decide?.("allow");
    const patientUntil = Date.now() + makeWayMs;
    const timer = setTimeout(() => this.#changes.emit("change"), makeWayMs + 10);
    try {
      for (let told = reported; !row.result; ) {
        const output = outputOf(tracked.call);
        if (hasEnded(tracked.call)) row.result = await resultOf(tracked.call, row.asked, this.prompt.folder);
        else if (this.#ending) return;
        else if (output.length > told) {
          const live = output.slice(told);
          told = output.length;
          yield { live };
        } else if (Date.now() >= patientUntil && this.#steps.some((step) => step.row?.decide)) {
          tracked.row = undefined;
          row.result = { outcome: "succeeded", text: "It is still running. Its result follows below." };
        } else await once(this.#changes, "change", { signal });
      }
      yield { result: row.result };
    } finally {
      clearTimeout(timer);
    }
  }

  #row(id: string): Row | undefined {
    return this.#steps.find(({ row }) => row?.id === id)?.row;
  }

  #say(type: "text" | "reasoning", { content, messageId }: acp.ContentChunk): void {
    const { chunks } = this.#open;
    const text =
      content.type === "text" ? content.text : content.type === "resource_link" ? content.uri : `[${content.type}]`;
    const isAnother = messageId && messageId !== this.#messageId && chunks.at(-1)?.type === type;
    this.#messageId = messageId ?? undefined;
    chunks.push({ type, text: isAnother ? `\n\n${text}` : text });
  }

  #track(update: Call): Tracked {
    const tracked = this.#calls.get(update.toolCallId) ?? { call: update };
    // Some models give each call the same id.
    const isNew = hasEnded(tracked.call) && update.status && !hasEnded(update);
    const current = isNew ? { call: update } : Object.assign(tracked, { call: merged(tracked.call, update) });
    this.#calls.set(update.toolCallId, current);
    return current;
  }

  #progress(tracked: Tracked): void {
    const add = (): void => {
      this.#addRow(show(tracked.call, this.prompt.folder), tracked);
      this.#changes.emit("change");
    };
    if (tracked.row) return;
    if (hasEnded(tracked.call)) add();
    else if (tracked.call.status === "in_progress") tracked.timer ??= setTimeout(add, unaskedMs);
  }

  #addRow({ kind, input }: Shown, tracked?: Tracked): Row {
    const id = `call_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
    const row: Row = { id, tracked };
    if (tracked) {
      clearTimeout(tracked.timer);
      tracked.row = row;
    }
    this.#open.row = row;
    this.#open.chunks.push(
      { type: "tool_call_start", id, name: `coder_${kind}` },
      { type: "tool_call_delta", id, arguments: JSON.stringify(input) },
      { type: "finish", reason: "tool_calls", usage },
    );
    this.#open = { chunks: [] };
    this.#steps.push(this.#open);
    return row;
  }

  #end(ending: { error?: RoostError }): void {
    this.#ending = ending;
    for (const { timer } of this.#calls.values()) clearTimeout(timer);
    for (const { row } of this.#steps) row?.decide?.("withdraw");
    this.#changes.emit("change");
  }
}
