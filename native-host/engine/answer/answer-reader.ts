import { RoostError } from "../../../contracts/errors.ts";
import type { FinishChunk, TokenLogprob } from "../../../contracts/model-port.ts";
import type { CallParser, Parsed } from "../tool-calls/call-parser.ts";
import { LogprobQueue } from "./logprob-queue.ts";
import type { Piece } from "./piece.ts";
import { type Opening, ReasoningSplitter } from "./reasoning.ts";
import type { ReasoningTags } from "./reasoning-tags.ts";
import { StopScanner } from "./stop-scanner.ts";

type Setup = { tags: ReasoningTags; opening: Opening; parser: CallParser; stop: string[] };

export type Written = { text: string; calls: { name: string; arguments: string }[] };

/** Reads what a model writes as reasoning, text and tool calls. Stop sequences apply to the text alone. */
export class AnswerReader {
  readonly written: Written = { text: "", calls: [] };
  readonly #tags: ReasoningTags;
  readonly #splitter: ReasoningSplitter;
  readonly #parser: CallParser;
  readonly #stops: StopScanner;
  readonly #emit: (piece: Piece) => void;
  readonly #logprobs = new LogprobQueue();

  constructor({ tags, opening, parser, stop }: Setup, emit: (piece: Piece) => void) {
    this.#tags = tags;
    this.#splitter = new ReasoningSplitter(tags, opening);
    this.#parser = parser;
    this.#stops = new StopScanner(stop);
    this.#emit = emit;
  }

  get reasoning(): boolean {
    return this.#splitter.reasoning;
  }

  get interruptible(): boolean {
    return this.#splitter.interruptible;
  }

  /** Nothing more that the model writes would be passed on. */
  get stopped(): boolean {
    return this.#stops.found !== undefined;
  }

  /** Whether a control token means something here. */
  needs(control: string): boolean {
    const { open, close } = this.#tags;
    return (open + close).includes(control) || (!this.reasoning && this.#parser.needs(control));
  }

  read(text: string, logprob?: TokenLogprob): void {
    this.#logprobs.written(text.length, logprob);
    this.#route(this.#splitter.read(text));
  }

  /** Passes on what was held back, and says why the answer ended. */
  finish(ending: "stop" | "length"): Pick<FinishChunk, "reason" | "stop_sequence"> {
    this.#route(this.#splitter.end());
    for (const piece of this.#parser.end()) this.#pass(piece);
    this.#writeText(this.#stops.release());
    if (this.stopped) return { reason: "stop", stop_sequence: this.#stops.found?.stop };
    if (ending === "length") {
      const logprobs = this.reasoning || this.#parser.inCall ? [] : this.#logprobs.unfinished();
      if (logprobs.length > 0) this.#emit({ type: "text", text: "", logprobs });
      return { reason: "length" };
    }
    if (this.#parser.inCall) throw new RoostError("engine_failed", "The model ended inside a tool call. Try again.");
    return { reason: this.written.calls.length > 0 ? "tool_calls" : "stop" };
  }

  #route({ reasoning, answer }: { reasoning: string; answer: string }): void {
    if (reasoning) this.#emit({ type: "reasoning", text: reasoning });
    this.#logprobs.answered(answer.length);
    for (const piece of this.#parser.read(answer)) this.#pass(piece);
  }

  #pass(piece: Parsed): void {
    if (this.stopped) return;
    this.#writeText(piece.type === "text" ? this.#stops.read(piece.text) : this.#stops.release());
    if (piece.type === "frame") this.#logprobs.take(piece.text.length);
    else if (piece.type !== "text") this.#writeCall(piece);
  }

  #writeCall(piece: Extract<Piece, { id: string }>): void {
    const call = this.written.calls.at(-1);
    if (piece.type === "tool_call_start") this.written.calls.push({ name: piece.name, arguments: "" });
    else if (call) call.arguments += piece.arguments;
    this.#emit(piece);
  }

  #writeText(text: string): void {
    this.written.text += text;
    if (text) this.#emit({ type: "text", text, ...this.#logprobs.take(text.length) });
  }
}
