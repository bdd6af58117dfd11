import type { Notation } from "../schema/notation.ts";

/** Turns a call's arguments into JSON text, a character at a time. */
export type ArgumentReader = { read(character: string): string; readonly ended: boolean };

export type ArgumentForm = { notation: Notation; reader(parameters: Record<string, unknown>): ArgumentReader };

/** One way in which a family of models writes tool calls. Fields called `gbnf…` are pieces of grammar. */
export type CallSyntax = {
  /** Once the model has written a `trigger`, only a call can follow. The first is the one that its template writes. */
  openings: [Opening, ...Opening[]];
  /** How a call to a tool begins when it has no tag, less white space and up to its arguments. */
  untagged?(name: string): string[];
  /** Matches once a call's name is written. The first group is the name, and the second any start of the arguments. */
  head: RegExp;
  arguments: ArgumentForm;
  /** From one call's arguments to the next one's name. Absent where a turn has one call. */
  gbnfNext?: string;
  /** From the last call's arguments to the end of the turn. */
  gbnfEnd: string;
  /** Where text too comes in a frame: how one may open, the final answer's first, and what else is no text. */
  frames?: { openers: [string, ...string[]]; others: string[] };
  /** Where the template takes only ids of its own kind. */
  callId?(id: string): string;
};

type Opening = { trigger: string; gbnfBeforeName: string; gbnfAfterName: string };

/** No syntax has to escape these. */
export const toolName = String.raw`[\p{L}\p{N}_.:/@-]{1,128}`;
