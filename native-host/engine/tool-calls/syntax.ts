import type { PieceParser } from "../answer/piece.ts";

/** One way in which a family of models writes tool calls. */
export type CallSyntax = {
  /** Its tags, which some vocabularies hold as control tokens. */
  markers: string[];
  /** Splits an answer into text and calls to the named tools. */
  parser(toolNames: string[]): PieceParser;
};
