import { useEffect, useEffectEvent } from "react";

const typingPauseMs = 300;

/** Tells the server of the draft when the chat opens, when `choices` change, and at each pause in typing. */
export function useWorkAhead(
  draft: string,
  choices: string,
  prepare: ((draft: string) => Promise<unknown>) | undefined,
): void {
  // It only saves time, so a failure is left for the real request to report.
  const send = useEffectEvent((text: string, _choices: string) => void prepare?.(text).catch(() => {}));
  useEffect(() => {
    const timer = setTimeout(() => send(draft, choices), draft ? typingPauseMs : 0);
    return () => clearTimeout(timer);
  }, [draft, choices]);
}
