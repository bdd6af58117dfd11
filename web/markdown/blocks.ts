import { Lexer, type Token } from "marked";

export interface Blocks {
  tokens: Token[];
  /** The leading tokens that more text cannot change, and the text that they came from. */
  settled: { tokens: Token[]; text: string };
}

/** A list, for one, goes on after a blank line, so the last block and the two tokens before it stay open. */
const openTokens = 3;

/**
 * Splits Markdown into blocks. Given the blocks of a shorter version of the text, it parses only the tail and keeps
 * the identity of the rest, which lets React skip them.
 */
export function splitBlocks(source: string, previous?: Blocks): Blocks {
  const text = source.replace(/\r\n?/g, "\n");
  const kept = previous && text.startsWith(previous.settled.text) ? previous.settled : { tokens: [], text: "" };
  const tail = Lexer.lex(text.slice(kept.text.length), { gfm: true, breaks: true });
  const tokens = [...kept.tokens, ...tail];
  const closed = tail.slice(0, -openTokens);
  const closedText = closed.map(({ raw }) => raw).join("");
  // The lexer drops or rewrites a few things, such as a repeated link definition. Its place in the text is then unknown.
  if (!text.startsWith(closedText, kept.text.length)) return { tokens, settled: kept };
  return { tokens, settled: { tokens: [...kept.tokens, ...closed], text: kept.text + closedText } };
}
