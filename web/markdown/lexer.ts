import { Marked, type Token, type Tokens } from "marked";
import { crowdedText } from "../../contracts/markdown.ts";
import { mathsSyntax } from "./maths-syntax.ts";

const marked = new Marked({ gfm: true, breaks: true }, mathsSyntax, { extensions: [crowdedText] });

const deepest = 60;

const asSource = (raw: string): Tokens.HTML => ({ type: "html", block: true, pre: false, raw, text: raw });

function isTooDeep(token: Token, depth = 0): boolean {
  const { tokens, items } = token as { tokens?: Token[]; items?: Token[] };
  return depth > deepest || ((tokens ?? items)?.some((inner) => isTooDeep(inner, depth + 1)) ?? false);
}

/** Nesting without end, as from a model that repeats itself, would overflow the stack. It is shown as it was written. */
export function lex(text: string): Token[] {
  try {
    return marked.lexer(text).map((token) => (isTooDeep(token) ? asSource(token.raw) : token));
  } catch {
    return [asSource(text)];
  }
}
