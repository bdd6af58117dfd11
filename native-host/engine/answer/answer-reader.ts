import type { FinishChunk, ModelRequest, TokenLogprob } from "../../../contracts/model-port.ts";
import type { CallSyntax } from "../tool-calls/syntax.ts";
import { LogprobQueue } from "./logprob-queue.ts";
import type { Piece, PieceParser } from "./piece.ts";
import { type Opening, ReasoningSplitter } from "./reasoning.ts";
import type { ReasoningTags } from "./reasoning-tags.ts";
import { StopScanner } from "./stop-scanner.ts";

type Setup = {
  tags: ReasoningTags;
  opening: Opening;
  request: Pick<ModelRequest, "tools" | "stop" | "parallel_tool_calls">;
  syntax: CallSyntax;
};

const textOnly: PieceParser = { read: (text) => [{ type: "text", text }], end: () => [] };

/** Reads what a model writes as reasoning, text and tool calls. Stop sequences apply to the text alone. */
export class AnswerReader {
  /** The control tokens that this reader needs to see. */
  readonly markers: string[];
  readonly #splitter: ReasoningSplitter;
  readonly #parser: PieceParser;
  readonly #stops: StopScanner;
  readonly #mostCalls: number;
  readonly #emit: (piece: Piece) => void;
  readonly #logprobs = new LogprobQueue();
  #calls = 0;

  constructor({ tags, opening, request, syntax }: Setup, emit: (piece: Piece) => void) {
    const names = request.tools?.map((tool) => tool.name) ?? [];
    this.markers = [tags.open, tags.close, ...syntax.markers];
    this.#splitter = new ReasoningSplitter(tags, opening);
    this.#parser = names.length > 0 ? syntax.parser(names) : textOnly;
    this.#stops = new StopScanner(request.stop ?? []);
    this.#mostCalls = request.parallel_tool_calls === false ? 1 : Number.POSITIVE_INFINITY;
    this.#emit = emit;
  }

  needs(control: string): boolean {
    return this.markers.some((marker) => marker.includes(control));
  }

  get reasoning(): boolean {
    return this.#splitter.reasoning;
  }

  get interruptible(): boolean {
    return this.#splitter.interruptible;
  }

  /** Nothing more that the model writes would be passed on. */
  get stopped(): boolean {
    return this.#stops.found !== undefined || this.#calls > this.#mostCalls;
  }

  read(text: string, logprob?: TokenLogprob): void {
    this.#logprobs.written(text.length, logprob);
    this.#route(this.#splitter.read(text));
  }

  /** Passes on what was held back, and says why the answer ended. */
  finish(ending: "stop" | "length"): Pick<FinishChunk, "reason" | "stop_sequence"> {
    this.#route(this.#splitter.end());
    for (const piece of this.#parser.end()) this.#pass(piece);
    this.#write("text", this.#stops.release());
    if (ending === "length" && !this.stopped) return { reason: "length" };
    return this.#calls > 0 ? { reason: "tool_calls" } : { reason: "stop", stop_sequence: this.#stops.found?.stop };
  }

  #route({ reasoning, answer }: { reasoning: string; answer: string }): void {
    this.#write("reasoning", reasoning);
    this.#logprobs.answered(answer.length);
    for (const piece of this.#parser.read(answer)) this.#pass(piece);
  }

  #pass(piece: Piece): void {
    if (piece.type === "tool_call_start" && !this.stopped) {
      this.#write("text", this.#stops.release());
      this.#calls++;
    }
    if (this.stopped) return;
    if (piece.type === "text") this.#write("text", this.#stops.read(piece.text));
    else this.#emit(piece);
  }

  #write(type: "text" | "reasoning", text: string): void {
    if (text) this.#emit(type === "text" ? { type, text, ...this.#logprobs.take(text.length) } : { type, text });
  }
}
