import type { ReactNode } from "react";

/** Roost's mark. A busy bird bobs on its perch. */
export function Bird({ size, busy = false }: { size: number; busy?: boolean }): ReactNode {
  return (
    <svg className="bird" data-busy={busy} width={size} height={size} viewBox="0 0 48 48" aria-hidden="true">
      <path d="M22 34v8m6-8v8M12 42h26" fill="none" stroke="var(--muted)" strokeWidth="2" strokeLinecap="round" />
      <g className="bird-body">
        <path fill="var(--beak)" d="m38 12 7 3-7 3z" />
        <path
          fill="var(--accent)"
          d="M31 6a9 9 0 0 1 9 9v6c0 9-7 15-15 15C14 36 6 28 3 16c6 4 13 5 19 2v-3a9 9 0 0 1 9-9z"
        />
        <path fill="var(--wing)" d="M14 24.5c5 .5 10-.5 15-3.5 1 5-2 9-7 9-3.5 0-6.5-2-8-5.5z" />
        <circle cx="33.5" cy="13.5" r="1.7" fill="var(--page)" />
      </g>
    </svg>
  );
}
