/** The syntax of Hermes, Qwen and Granite: `<tool_call>{"name": …, "arguments": {…}}</tool_call>`. */
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { jsonObject } from "../../../contracts/model-port.ts";
import { type Piece, PieceList, type PieceParser } from "../answer/piece.ts";
import { JsonDepth } from "./json-depth.ts";
import type { CallSyntax } from "./syntax.ts";

const openTag = "<tool_call>";
const closeTag = "</tool_call>";
const wholeCall = z.object({ name: z.string(), arguments: z.union([jsonObject, z.string()]).default({}) });

export const hermes: CallSyntax = { markers: [openTag, closeTag], parser: (names) => new HermesParser(names) };

/** Reads a character at a time, so the result cannot depend on where tokens split the text. */
class HermesParser implements PieceParser {
  readonly #names: string[];
  /** How a call to each tool begins, without white space. Small models often leave the tag out. */
  readonly #heads: { head: string; name: string }[];
  readonly #pieces = new PieceList();
  /** White space is held back, because next to a call it belongs to the syntax. */
  #space = "";
  #candidate = "";
  #compactCandidate = "";
  #call: { id: string; json: JsonDepth; argumentsEnded: boolean } | undefined;
  #justCalled = false;
  #backticks = 0;
  #inFence = false;

  constructor(names: string[]) {
    this.#names = names;
    this.#heads = names.flatMap((name) => {
      const head = `{"name":${JSON.stringify(name)},"arguments":{`.replace(/\s/g, "");
      return [head, openTag + head].map((form) => ({ head: form, name }));
    });
  }

  read(text: string): Piece[] {
    for (const character of text) this.#readCharacter(character);
    return this.#pieces.take();
  }

  end(): Piece[] {
    // Some models end their turn in place of the closing tag.
    if (this.#candidate.startsWith(openTag)) this.#readWholeCall();
    const strayTag = this.#justCalled && closeTag.startsWith(this.#candidate);
    if (!strayTag) this.#pieces.add({ type: "text", text: this.#space + this.#candidate });
    return this.#pieces.take();
  }

  #readCharacter(character: string): void {
    if (this.#call) this.#readArguments(this.#call, character);
    else if (this.#candidate || character === "<" || (character === "{" && !this.#inFence)) this.#consider(character);
    else if (/\s/.test(character)) this.#space += character;
    else this.#write(character);
  }

  #write(text: string): void {
    this.#backticks = text === "`" ? (this.#space ? 0 : this.#backticks) + 1 : 0;
    if (this.#backticks === 3) this.#inFence = !this.#inFence;
    this.#pieces.add({ type: "text", text: this.#space + text });
    this.#space = "";
    this.#justCalled = false;
  }

  #consider(character: string): void {
    this.#candidate += character;
    if (/\s/.test(character)) return;
    this.#compactCandidate += character;
    const compact = this.#compactCandidate;
    const match = this.#heads.find(({ head }) => head.startsWith(compact));
    if (match) {
      if (match.head !== compact) return;
      this.#call = { id: this.#startCall(match.name, "{"), json: new JsonDepth(2), argumentsEnded: false };
    } else if (this.#justCalled && closeTag.startsWith(compact)) {
      if (compact === closeTag) this.#forgetCandidate();
    } else if (compact.startsWith(`${openTag}{`)) {
      if (compact.endsWith(closeTag)) this.#readWholeCall();
    } else {
      const candidate = this.#candidate;
      this.#candidate = this.#compactCandidate = "";
      this.#write(candidate.charAt(0));
      for (const again of candidate.slice(1)) this.#readCharacter(again);
    }
  }

  /** A tagged call in any other layout cannot be streamed, and is read once it is complete. */
  #readWholeCall(): void {
    const candidate = this.#candidate;
    const call = parseCall(
      candidate.slice(openTag.length, candidate.endsWith(closeTag) ? -closeTag.length : undefined),
    );
    if (call && this.#names.includes(call.name)) {
      this.#startCall(call.name, typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments));
    } else {
      this.#write(candidate);
      this.#forgetCandidate();
    }
  }

  #startCall(name: string, firstArguments: string): string {
    const id = `call_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
    this.#pieces.add({ type: "tool_call_start", id, name });
    this.#pieces.add({ type: "tool_call_delta", id, arguments: firstArguments });
    this.#forgetCandidate();
    this.#justCalled = true;
    return id;
  }

  #readArguments(call: { id: string; json: JsonDepth; argumentsEnded: boolean }, character: string): void {
    if (character === "<" && !call.json.inString) {
      // The closing tag came before the last brace.
      this.#call = undefined;
      this.#consider(character);
      return;
    }
    if (!call.argumentsEnded) this.#pieces.add({ type: "tool_call_delta", id: call.id, arguments: character });
    call.json.read(character);
    if (call.json.depth === 1) call.argumentsEnded = true;
    if (call.json.depth === 0) this.#call = undefined;
  }

  #forgetCandidate(): void {
    this.#space = this.#candidate = this.#compactCandidate = "";
  }
}

function parseCall(text: string): z.infer<typeof wholeCall> | undefined {
  try {
    return wholeCall.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
