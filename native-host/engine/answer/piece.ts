import type { ModelChunk } from "../../../contracts/model-port.ts";

export type Piece = Exclude<ModelChunk, { type: "start" | "finish" }>;

/** Turns streamed text into pieces, holding back whatever could still turn out to be something else. */
export type PieceParser = { read(text: string): Piece[]; end(): Piece[] };

/** Collects pieces, joining neighbours of one kind and dropping empty ones. */
export class PieceList {
  #pieces: Piece[] = [];

  add(piece: Piece): void {
    const last = this.#pieces.at(-1);
    if ("text" in piece && piece.text === "") return;
    if (last && "text" in last && "text" in piece && last.type === piece.type) last.text += piece.text;
    else if (last?.type === "tool_call_delta" && piece.type === "tool_call_delta") last.arguments += piece.arguments;
    else this.#pieces.push({ ...piece });
  }

  take(): Piece[] {
    return this.#pieces.splice(0);
  }
}
