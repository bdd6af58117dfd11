import type { ReactNode } from "react";
import { CodeBlock } from "../markdown/code-block.tsx";
import type { Exchange } from "./use-exchange.ts";

const states: Record<Exchange["state"], string> = {
  waiting: "Waiting…",
  receiving: "Receiving…",
  done: "Finished",
  cancelled: "Cancelled",
  "too-long": "Stopped, as too long to show,",
  failed: "The connection failed",
};

const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

function indented(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

export function ExchangeView({ exchange: { state, head, text, elapsedMs } }: { exchange: Exchange }): ReactNode {
  const ended = state !== "waiting" && state !== "receiving";
  const type = head?.headers.find(([name]) => name === "content-type")?.[1] ?? "Body";
  return (
    <section className="stack exchange" aria-label="Answer">
      <div className="row" role="status">
        {head && <strong data-failed={head.status >= 400 || undefined}>{`${head.status} ${head.statusText}`}</strong>}
        <small>
          {states[state]}
          {ended && ` after ${duration(elapsedMs)}`}
          {head && ` · headers after ${duration(head.afterMs)}`}
        </small>
      </div>
      {text && <CodeBlock label={type} text={ended ? indented(text) : text} />}
      {head && (
        <details className="disclosure">
          <summary>Response headers</summary>
          <pre>{head.headers.map(([name, value]) => `${name}: ${value}`).join("\n")}</pre>
        </details>
      )}
    </section>
  );
}
