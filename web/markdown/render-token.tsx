/** A model's text is untrusted. Tokens become React elements here and nothing is ever set as HTML. */
import { decodeHTMLStrict } from "entities/decode";
import { Square, SquareCheck } from "lucide-react";
import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, type ReactNode } from "react";
import { CodeBlock } from "./code-block.tsx";

export function renderToken(anyToken: Token): ReactNode {
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{renderAll(token.tokens)}</p>;
    case "heading":
      return createElement(`h${Math.min(token.depth + 1, 6)}`, null, renderAll(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, renderAll(token.tokens));
    case "hr":
    case "br":
      return createElement(token.type);
    case "list":
      return createElement(
        token.ordered ? "ol" : "ul",
        { start: token.ordered ? token.start : undefined },
        renderAll(token.items),
      );
    case "list_item":
      return <li>{renderAll(token.tokens)}</li>;
    case "checkbox":
      return createElement(token.checked ? SquareCheck : Square, {
        className: "markdown-task",
        role: "img",
        "aria-label": token.checked ? "Done" : "To do",
      });
    case "table":
      return renderTable(token);
    case "code":
      return <CodeBlock label={token.lang?.split(" ")[0] || "text"} text={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      if (token.autolink) return renderLink(token.href, token.text);
      return renderLink(decodeHTMLStrict(token.href), renderAll(token.tokens));
    case "image":
      // Loading an image would tell its host whatever the model put in the address.
      return renderLink(token.href, `Image: ${token.text || token.href}`);
    case "html":
      // Models write <br> in table cells, where Markdown has no line break.
      if (/^<br ?\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p className="markdown-source">{token.text.trimEnd()}</p> : token.text;
    case "text":
      return token.tokens ? renderAll(token.tokens) : decodeHTMLStrict(token.text);
    case "escape":
      return token.text;
  }
}

function renderAll(tokens: Token[]): ReactNode {
  return byPlace(tokens, renderToken);
}

function byPlace<Item>(items: Item[], render: (item: Item) => ReactNode): ReactNode {
  return items.map((item, place) => <Fragment key={place}>{render(item)}</Fragment>);
}

function renderLink(href: string, content: ReactNode): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return content;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {content}
    </a>
  );
}

function renderTable({ header, rows }: Tokens.Table): ReactNode {
  const renderRow = (cells: Tokens.TableCell[]): ReactNode => (
    <tr>
      {byPlace(cells, (cell) =>
        createElement(cell.header ? "th" : "td", { style: { textAlign: cell.align } }, renderAll(cell.tokens)),
      )}
    </tr>
  );
  return (
    <div className="markdown-table">
      <table>
        <thead>{renderRow(header)}</thead>
        <tbody>{byPlace(rows, renderRow)}</tbody>
      </table>
    </div>
  );
}
