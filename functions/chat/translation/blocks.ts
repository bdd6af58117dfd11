/** An answer as blocks that open, grow and close one after another, for the dialects that stream it so. */
import type { AnswerPart, FinishChunk, ModelChunk, TokenLogprob } from "../../../contracts/model-port.ts";
import { Answer } from "../../../core/answer.ts";
import { parseArguments } from "./tools.ts";

interface Piece {
  text: string;
  logprobs: TokenLogprob[];
}

export type BlockEvent =
  | { type: "open"; index: number; part: AnswerPart }
  | ({ type: "delta"; index: number; part: AnswerPart } & Piece)
  | { type: "close"; index: number; part: AnswerPart; cutOff: boolean }
  | FinishChunk;

export async function* toBlocks(chunks: AsyncIterable<ModelChunk>): AsyncGenerator<BlockEvent> {
  const answer = new Answer();
  const unsent = new Map<AnswerPart, Piece>();
  let sentLogprobs = 0;
  let index = 0;
  let opened = -1;
  for await (const chunk of chunks) {
    const known = answer.parts.length;
    const grown = answer.add(chunk);
    if (grown) {
      const piece = unsent.get(grown) ?? { text: "", logprobs: [] };
      piece.text += "text" in chunk ? chunk.text : "arguments" in chunk ? chunk.arguments : "";
      if (grown.type === "text") {
        piece.logprobs.push(...answer.logprobs.slice(sentLogprobs));
        sentLogprobs = answer.logprobs.length;
      }
      unsent.set(grown, piece);
    }
    for (let part = answer.parts[index]; part; part = answer.parts[++index]) {
      const fresh = opened < index;
      if (fresh) yield { type: "open", index: ++opened, part };
      const piece = unsent.get(part);
      unsent.delete(part);
      if (piece?.text || piece?.logprobs.length) yield { type: "delta", index, part, ...piece };
      const last = index === answer.parts.length - 1;
      const mayHaveEnded =
        part.type !== "tool_call" || fresh || answer.parts.length > known || piece?.text.trimEnd().endsWith("}");
      // A provider may interleave the arguments of two calls, so the second waits until the first is whole.
      if (chunk.type !== "finish" && (last || !mayHaveEnded || !isWhole(part))) break;
      const cutOff =
        chunk.type === "finish" && chunk.reason === "length" && (part.type === "tool_call" ? !isWhole(part) : last);
      yield { type: "close", index, part, cutOff };
    }
    if (chunk.type === "finish") yield chunk;
  }
}

function isWhole(part: AnswerPart): boolean {
  return part.type !== "tool_call" || parseArguments(part.arguments) !== undefined;
}
