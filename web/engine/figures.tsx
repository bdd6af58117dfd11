import type { ReactNode } from "react";

export const percent = (share: number | null | undefined): string | undefined =>
  typeof share === "number" && Number.isFinite(share) ? `${Math.round(100 * share)}%` : undefined;

/** Labelled figures in a row. One that is not known yet shows as a dash. */
export function Figures({ figures }: { figures: Record<string, string | undefined> }): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
