import { StopScanner } from "./stop-scanner.ts";

const openTag = "<think>";
const closeTag = "</think>";
export const reasoningMarkers = [openTag, closeTag];

type Split = { reasoning: string; answer: string };

/** Separates a leading `<think>` block from the answer. A tag later in the answer is only text. */
export class ReasoningSplitter {
  #state: "undecided" | "reasoning" | "before_answer" | "answer";
  readonly #end = new StopScanner([closeTag]);
  #held = "";
  #reasoned = false;

  /** Some templates open the block themselves, at the end of the prompt. */
  constructor(prompt: string) {
    this.#state = prompt.trimEnd().endsWith(openTag) ? "reasoning" : "undecided";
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
    if (opening.startsWith(openTag)) {
      this.#state = "reasoning";
      return this.#readReasoning(opening.slice(openTag.length));
    }
    if (openTag.startsWith(opening)) this.#held = text;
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
