import { shellQuote } from "../../client/shell-quote.ts";
import type { Operation } from "./operations.ts";

export interface Draft {
  parameters: Record<string, string>;
  /** One `Name: value` a line. */
  headers: string;
  body: string;
}

export interface Prepared {
  method: string;
  url: string;
  headers: [string, string][];
  body?: string;
}

export function prepare({ method, path, parameters, body }: Operation, draft: Draft, origin: string): Prepared {
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(draft.parameters[name] || name.toUpperCase()),
  );
  const query = new URLSearchParams();
  for (const { name, in: place } of parameters) {
    const value = draft.parameters[name];
    if (place === "query" && value) query.set(name, value);
  }
  const headers = headerLines(draft).flatMap((line): Prepared["headers"] => {
    const [, name, value = ""] = headerLine.exec(line) ?? [];
    return name ? [[name, value]] : [];
  });
  if (body && !headers.some(([name]) => /^content-type$/i.test(name)))
    headers.unshift(["Content-Type", "application/json"]);
  return { method, url: origin + filled + (query.size > 0 ? `?${query}` : ""), headers, body: body && draft.body };
}

const headerLine = /^([\w-]+):\s*([ -~]*)$/;
const headerLines = ({ headers }: Draft): string[] =>
  headers
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Why the draft cannot be sent as it is. A body that is wrong can, since the server's answer to it is worth seeing. */
export function obstacle({ parameters }: Operation, draft: Draft): string | undefined {
  // A browser reads dots in a path as a step up, which would lead to another route.
  const missing = parameters.find(
    ({ name, in: place }) => place === "path" && /^\.{0,2}$/.test(draft.parameters[name] ?? ""),
  );
  if (missing) return `Fill in ${missing.name}.`;
  const malformed = headerLines(draft).find((line) => !headerLine.test(line));
  return malformed && "Write each header as Name: value, in ASCII.";
}

const credential = /^(authorization|x-api-key|cookie)$/i;

/** The request as a command. A key that was typed is left out, and the shell supplies one instead. */
export function asCurl({ method, url, headers, body }: Prepared, needsKey: boolean): string {
  const keyed = needsKey || headers.some(([name]) => credential.test(name));
  return [
    `curl --no-buffer${method === "GET" ? "" : ` -X ${method}`} ${shellQuote(url)}`,
    ...(keyed ? ['-H "Authorization: Bearer $ROOST_API_KEY"'] : []),
    ...headers
      .filter(([name]) => !credential.test(name))
      .map(([name, value]) => `-H ${shellQuote(`${name}: ${value}`)}`),
    // Unlike --data, this reads no file when the text starts with @.
    ...(body === undefined ? [] : [`--data-raw ${shellQuote(body)}`]),
  ].join(" \\\n  ");
}
