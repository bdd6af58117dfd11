import type { ReasoningTags } from "./reasoning-tags.ts";
import { StopScanner } from "./stop-scanner.ts";

/** Where the prompt leaves off: before any reasoning, in a block that it opened, after one, or in the answer's text. */
export type Opening = "undecided" | "reasoning" | "answer" | "text";

type Split = { reasoning: string; answer: string };

/** Separates a leading block of reasoning from the answer. A tag later in the answer is only text. */
export class ReasoningSplitter {
  #state: "undecided" | "reasoning" | "before_answer" | "answer";
  readonly #openTag: string;
  readonly #end: StopScanner;
  #held = "";
  #reasoned = false;

  constructor({ open, close }: ReasoningTags, opening: Opening) {
    this.#openTag = open;
    this.#end = new StopScanner([close]);
    this.#state = opening === "text" ? "answer" : opening;
  }

  /** The model is reasoning, and has not begun the closing tag. */
  get interruptible(): boolean {
    return this.reasoning && !this.#end.holding;
  }

  get reasoning(): boolean {
    return this.#state === "reasoning";
  }

  read(text: string): Split {
    if (this.#state === "undecided") return this.#readOpening(text);
    if (this.#state === "reasoning") return this.#readReasoning(text);
    return { reasoning: "", answer: this.#readAnswer(text) };
  }

  end(): Split {
    const rest = this.#held + this.#end.release();
    return this.reasoning ? { reasoning: rest.trimEnd(), answer: "" } : { reasoning: "", answer: rest };
  }

  #readOpening(piece: string): Split {
    const text = this.#held + piece;
    const opening = text.trimStart();
    this.#held = "";
    if (opening.startsWith(this.#openTag)) {
      this.#state = "reasoning";
      return this.#readReasoning(opening.slice(this.#openTag.length));
    }
    if (this.#openTag.startsWith(opening)) this.#held = text;
    else this.#state = "answer";
    return { reasoning: "", answer: this.#state === "answer" ? text : "" };
  }

  #readReasoning(piece: string): Split {
    const text = this.#held + this.#end.read(piece);
    const reasoning = this.#reasoned ? text.trimEnd() : text.trim();
    this.#reasoned ||= reasoning !== "";
    this.#held = this.#end.found ? "" : text.slice(text.trimEnd().length);
    if (!this.#end.found) return { reasoning, answer: "" };
    this.#state = "before_answer";
    return { reasoning, answer: this.#readAnswer(this.#end.found.rest) };
  }

  #readAnswer(piece: string): string {
    const text = this.#state === "answer" ? piece : piece.trimStart();
    if (text) this.#state = "answer";
    return text;
  }
}
