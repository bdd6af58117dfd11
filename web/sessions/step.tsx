import { ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface StepProps {
  icon: LucideIcon;
  label: string;
  detail?: string;
  /** What went wrong, in a word or two. */
  problem?: string;
  busy: boolean;
  children: ReactNode;
}

/** Something that the agent did on the way to its answer: one quiet line that opens. */
export function Step({ icon: Icon, label, detail, problem, busy, children }: StepProps): ReactNode {
  return (
    <details className="step">
      <summary data-busy={busy}>
        <Icon />
        <span className="step-label">{label}</span>
        {detail && <span className="truncate">{detail}</span>}
        {problem && <span className="step-problem">{problem}</span>}
        <ChevronRight className="step-chevron" />
      </summary>
      <div className="step-body">{children}</div>
    </details>
  );
}
