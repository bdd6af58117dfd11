import { literal, type Sequence, type Term } from "../grammar/grammar.ts";

/** How a string or a key is written. */
export type TextForm = {
  name: string;
  quote: string;
  /** With JSON's backslash escapes. */
  escaped: boolean;
  /** What it cannot contain, for want of escapes. */
  forbidden?: string;
  /** What it must match, for want of quotes. */
  pattern?: string;
};

/** How values are written. Some families of models write a call's arguments in something other than JSON. */
export type Notation = {
  name: string;
  strings: TextForm;
  keys: TextForm;
  /** A constant's spellings. */
  spell(value: unknown): string[];
  spellKey(key: string): string;
  object: { open: string; separator: string; close: string; empty: string; member(key: Term, value: Term): Sequence };
  sortsKeys?: boolean;
  /** The notation of what an object or array holds, where that is another. */
  inner?: Notation;
};

const jsonText: TextForm = { name: "json", quote: '"', escaped: true };

export const json: Notation = {
  name: "json",
  strings: jsonText,
  keys: jsonText,
  spell: (value) => [JSON.stringify(value)],
  spellKey: (key) => JSON.stringify(key),
  object: {
    open: '"{" ws',
    separator: '"," ws',
    close: 'ws "}"',
    empty: '"{" ws "}"',
    member: (key, value) => [key, literal(":"), '" "?', value],
  },
};
