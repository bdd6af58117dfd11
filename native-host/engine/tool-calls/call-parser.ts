import { randomUUID } from "node:crypto";
import type { ToolSpec } from "../../../contracts/model-port.ts";
import type { Piece } from "../answer/piece.ts";
import type { ArgumentReader, CallSyntax } from "./syntax.ts";
import { startOfText } from "./trigger-scanner.ts";
import { type Triggers, triggersOf } from "./triggers.ts";

/** `frame` stands for characters between texts that are neither text nor a call. */
export type Parsed = Exclude<Piece, { type: "reasoning" }> | { type: "frame"; text: string };

/**
 * Splits an answer into text and calls. It reads a character at a time, so the result cannot depend on where tokens
 * split the text. From the first trigger on, the grammar has seen to it that there are only well-formed calls.
 */
export class CallParser {
  readonly #syntax: CallSyntax;
  readonly #tools: ToolSpec[];
  readonly #triggers: Triggers;
  readonly #textIsJson: boolean;
  #pieces: Parsed[] = [];
  #state: "text" | "json" | "calls" = "text";
  #scan = startOfText;
  /** White space is held back, because next to a call it belongs to the syntax. */
  #space = "";
  #held = "";
  #call: { id: string; reader: ArgumentReader } | undefined;

  /** A JSON answer may spell a trigger inside a string, so only its beginning can be a call. */
  constructor(syntax: CallSyntax, tools: ToolSpec[], textIsJson = false) {
    this.#syntax = syntax;
    this.#tools = tools;
    this.#triggers = triggersOf(syntax, tools);
    this.#textIsJson = textIsJson;
  }

  get inCall(): boolean {
    return this.#call !== undefined;
  }

  /** Whether a control token is syntax or part of a value here. Any other is left out of the answer. */
  needs(control: string): boolean {
    if (this.#textIsJson || this.#state === "calls") return true;
    return this.#triggers.byText.keys().some((trigger) => trigger.includes(control));
  }

  read(text: string): Parsed[] {
    for (const character of text) {
      if (this.#state === "text") this.#readText(character);
      else if (this.#state === "json") this.#add({ type: "text", text: character });
      else if (this.#call) this.#readArguments(this.#call, character);
      else this.#readHead(character);
    }
    return this.#pieces.splice(0);
  }

  end(): Parsed[] {
    return this.#state === "text" ? [{ type: "text", text: this.#space + this.#held }] : [];
  }

  #readText(character: string): void {
    this.#scan = this.#triggers.scanner.step(this.#scan, character);
    const { held } = this.#scan;
    if (held === "" || held === character) this.#release(held ? this.#held : this.#held + character);
    if (held) this.#held += character;

    const trigger = this.#triggers.byText.get(held);
    if (this.#state === "json") this.#add({ type: "text", text: this.#space + this.#held });
    else if (trigger?.kind === "frame") {
      this.#add({ type: "text", text: this.#space });
      this.#add({ type: "frame", text: held });
      this.#scan = startOfText;
      this.#space = this.#held = "";
    } else if (trigger) {
      this.#state = "calls";
      if (trigger.kind === "untagged") this.#startCall(trigger.name);
    }
  }

  #release(text: string): void {
    const solid = this.#tools.length > 0 ? text.trimEnd() : text;
    if (solid) this.#add({ type: "text", text: this.#space + solid });
    if (solid.trim() && this.#textIsJson) this.#state = "json";
    this.#space = (solid ? "" : this.#space) + text.slice(solid.length);
    this.#held = "";
  }

  #readHead(character: string): void {
    this.#held += character;
    const [, name, beginning = ""] = this.#syntax.head.exec(this.#held) ?? [];
    if (name) this.#startCall(name, beginning);
  }

  #startCall(name: string, beginning = ""): void {
    const id = `call_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
    const parameters = this.#tools.find((tool) => tool.name === name)?.parameters ?? {};
    const call = { id, reader: this.#syntax.arguments.reader(parameters) };
    this.#call = call;
    this.#held = "";
    this.#add({ type: "tool_call_start", id, name });
    for (const character of beginning) this.#readArguments(call, character);
  }

  #readArguments({ id, reader }: { id: string; reader: ArgumentReader }, character: string): void {
    const text = reader.read(character);
    if (text) this.#add({ type: "tool_call_delta", id, arguments: text });
    if (reader.ended) this.#call = undefined;
  }

  #add(piece: Parsed): void {
    const last = this.#pieces.at(-1);
    if (last?.type === "text" && piece.type === "text") last.text += piece.text;
    else if (last?.type === "tool_call_delta" && piece.type === "tool_call_delta") last.arguments += piece.arguments;
    else this.#pieces.push(piece);
  }
}
