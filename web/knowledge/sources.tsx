import { Library } from "lucide-react";
import type { ReactNode } from "react";
import type { Citation } from "../../contracts/documents.ts";
import { plural } from "../../contracts/plural.ts";
import { Step } from "../design/step.tsx";
import { SafeLink } from "../markdown/safe-link.tsx";
import "./sources.css";

/** What the model was given along with a message. */
export function GivenPassages({ items }: { items: Citation[] }): ReactNode {
  return (
    <Step
      icon={Library}
      label={`Given ${plural(items.length, "passage")}`}
      detail={[...new Set(items.map(({ label }) => label))].join("; ")}
    >
      <Sources items={items} />
    </Step>
  );
}

export function Sources({ items }: { items: Citation[] }): ReactNode {
  if (!items[0]) return <p className="muted">Nothing was found.</p>;
  return (
    <ol className="plain-list sources" aria-label="Sources">
      {items.map(({ label, link, text }, at) => (
        <li key={at}>
          <SafeLink href={link}>
            <bdi>{label}</bdi>
          </SafeLink>
          <p dir="auto">{text}</p>
        </li>
      ))}
    </ol>
  );
}
