import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { z } from "zod";
import { useStored } from "../browser/use-stored.ts";

const [least, most] = [25, 75];

/** In percent of the chat's pane. */
export const useWidth = (): [number, (width: number) => void] =>
  useStored("terminals.width", z.number().min(least).max(most), 50);

/** The panel's left edge. */
export function Resizer({ width, onChange }: { width: number; onChange(width: number): void }): ReactNode {
  const set = (next: number): void => onChange(Math.round(Math.max(least, Math.min(most, next)) * 10) / 10);

  function drag({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    const pane = currentTarget.closest(".chat-body")?.getBoundingClientRect();
    const panel = currentTarget.parentElement?.getBoundingClientRect();
    if (pane && panel && currentTarget.hasPointerCapture(pointerId)) set(((panel.right - clientX) / pane.width) * 100);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = { ArrowLeft: width + 5, ArrowRight: width - 5, Home: least, End: most }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    set(next);
  }

  return (
    <hr
      className="terminal-resizer"
      aria-label="Width of the terminals"
      aria-orientation="vertical"
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={width}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={onKeyDown}
    />
  );
}
