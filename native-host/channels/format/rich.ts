/** Markdown as plain text and the spans that style it, which can be cut anywhere and marked up for any platform. */
import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { crowdedText } from "../../../contracts/markdown.ts";

export interface Span {
  kind: "bold" | "italic" | "strike" | "code" | "pre" | "link" | "quote";
  /** In UTF-16 units. */
  start: number;
  end: number;
  /** A link's address, or a block's language. */
  detail?: string;
}

/** A span comes before those inside it. */
export interface Rich {
  text: string;
  spans: Span[];
}

export const plain = (text: string): Rich => ({ text, spans: [] });

function joined(pieces: Rich[], between = ""): Rich {
  const all = plain("");
  for (const { text, spans } of pieces.filter(({ text }) => text)) {
    all.text += all.text && between;
    const by = all.text.length;
    for (const span of spans) all.spans.push({ ...span, start: span.start + by, end: span.end + by });
    all.text += text;
  }
  return all;
}

const styled = (kind: Span["kind"], { text, spans }: Rich, detail?: string): Rich => ({
  text,
  // No platform nests a style in itself.
  spans: [{ kind, start: 0, end: text.length, detail }, ...spans.filter((inner) => inner.kind !== kind)],
});

const longestAddress = 500;

/** Other schemes mention people or open apps, and Telegram refuses a whole message for a host with no dot. */
function linked(label: Rich, href: string): Rich {
  const url = URL.parse(href);
  const isWeb = url && /^https?:$/.test(url.protocol) && /\.[a-z]/.test(url.hostname);
  const shown = label.text ? label : plain(href);
  if (isWeb && url.href.length <= longestAddress) return styled("link", shown, url.href);
  return href.endsWith(shown.text) ? shown : joined([shown, plain(` (${href})`)]);
}

const widestPadding = 40;

function table({ header, rows }: Tokens.Table): Rich {
  const cells = [header, ...rows].map((row) => row.map(({ tokens }) => inline(tokens).text));
  const widths = header.map((_, at) => Math.min(Math.max(...cells.map((row) => row[at]?.length ?? 0)), widestPadding));
  const lines = cells.map((row) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  "));
  return styled("pre", plain(lines.map((line) => line.trimEnd()).join("\n")));
}

function list({ items, ordered, start }: Tokens.List, depth: number): Rich {
  const lines = items.map(({ tokens, task, checked }, at) => {
    const mark = task ? (checked ? "☑" : "☐") : ordered ? `${(start === "" ? 1 : start) + at}.` : "•";
    return joined([plain(`${"   ".repeat(depth)}${mark} `), blocks(tokens, "\n", depth + 1)]);
  });
  return joined(lines, "\n");
}

function richOf(given: Token, depth = 0): Rich {
  const token = given as MarkedToken;
  switch (token.type) {
    case "space":
    case "def":
    case "checkbox":
      return plain("");
    case "br":
      return plain("\n");
    case "hr":
      return plain("———");
    case "code":
      return styled("pre", plain(token.text), /^[\w+#-]{1,30}/.exec(token.lang ?? "")?.[0]);
    case "codespan":
      return styled("code", plain(token.text));
    case "heading":
    case "strong":
      return styled("bold", inline(token.tokens));
    case "em":
      return styled("italic", inline(token.tokens));
    case "del":
      // A single tilde is far more often "about" or a home folder.
      return token.raw.startsWith("~~") ? styled("strike", inline(token.tokens)) : plain(token.raw);
    case "blockquote":
      return styled("quote", blocks(token.tokens));
    case "link":
      return linked(inline(token.tokens), token.href);
    case "image":
      return linked(plain(token.text), token.href);
    case "table":
      return table(token);
    case "list":
      return list(token, depth);
    default:
      return "tokens" in token && token.tokens ? inline(token.tokens) : plain(token.text);
  }
}

const inline = (tokens: Token[]): Rich => joined(tokens.map((token) => richOf(token)));

const blocks = (tokens: Token[], between = "\n\n", depth = 0): Rich =>
  joined(
    tokens.map((token) => richOf(token, depth)),
    between,
  );

const marked = new Marked({ gfm: true, extensions: [crowdedText] });

/** HTML stays text. So does all of it, if it nests deeper than the stack goes. */
export function fromMarkdown(markdown: string): Rich {
  try {
    const rich = blocks(marked.lexer(markdown));
    return rich.text.trim() ? rich : plain(markdown);
  } catch {
    return plain(markdown);
  }
}

export function slice({ text, spans }: Rich, from: number, to: number): Rich {
  const cut = spans.map((span) => ({
    ...span,
    start: Math.max(span.start, from) - from,
    end: Math.min(span.end, to) - from,
  }));
  return { text: text.slice(from, to), spans: cut.filter(({ start, end }) => start < end) };
}
