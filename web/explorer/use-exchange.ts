import { useEffect, useRef, useState } from "react";
import type { Prepared } from "./request.ts";

/** A stream may never end, and a page cannot hold all of one. */
const mostCharacters = 500_000;

export interface Exchange {
  state: "waiting" | "receiving" | "done" | "cancelled" | "too-long" | "failed";
  head?: { status: number; statusText: string; headers: [string, string][]; afterMs: number };
  text: string;
  elapsedMs: number;
}

/** Sends one request at a time, and shows its answer as it arrives. Leaving the page cancels it. */
export function useExchange(): { exchange?: Exchange; send(request: Prepared): Promise<void>; cancel(): void } {
  const [exchange, setExchange] = useState<Exchange>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  async function send({ url, ...request }: Prepared): Promise<void> {
    const stop = new AbortController();
    running.current = stop;
    const started = performance.now();
    let latest: Exchange = { state: "waiting", text: "", elapsedMs: 0 };
    const update = (change: Partial<Exchange>): void => {
      latest = { ...latest, ...change, elapsedMs: performance.now() - started };
      setExchange(latest);
    };
    update({});
    try {
      const { status, statusText, headers, body } = await fetch(url, { ...request, signal: stop.signal });
      update({
        state: "receiving",
        head: { status, statusText, headers: [...headers], afterMs: performance.now() - started },
      });
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
        const text = latest.text + piece.value;
        if (text.length > mostCharacters) {
          stop.abort();
          return update({ state: "too-long", text: text.slice(0, mostCharacters) });
        }
        update({ text });
      }
      update({ state: "done" });
    } catch {
      update({ state: stop.signal.aborted ? "cancelled" : "failed" });
    }
  }

  return { exchange, send, cancel: () => running.current?.abort() };
}
