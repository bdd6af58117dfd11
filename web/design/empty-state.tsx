import type { ReactNode } from "react";
import { Bird } from "./bird.tsx";

export function EmptyState({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty-state">
      <Bird size={56} />
      <h2 className="display">{heading}</h2>
      {children}
    </div>
  );
}
