import { FoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../contracts/plural.ts";
import type { Compaction } from "../../contracts/sessions.ts";
import { Callout } from "../design/callout.tsx";
import { Step } from "../design/step.tsx";
import { Markdown } from "../markdown/markdown.tsx";

export function CompactionMarker({ compaction }: { compaction: Compaction }): ReactNode {
  const { summary, kept, failure, tokens_before } = compaction;
  return (
    <div className="compaction">
      <Step
        icon={FoldVertical}
        label="Earlier messages compacted"
        detail={`at ${plural(tokens_before, "token")}`}
        problem={failure ? "No new summary" : undefined}
      >
        <p>The model now reads this in place of the messages above. They all stay here.</p>
        {failure && <Callout tone="error" text={failure} />}
        {summary && (
          <section aria-label="Summary">
            <strong>Summary</strong>
            <Markdown text={summary} streaming={false} />
          </section>
        )}
        {kept.length > 0 && (
          <section aria-label="Kept word for word">
            <strong>Kept word for word</strong>
            <ul className="kept-words">
              {kept.map(({ text }, place) => (
                <li key={place} dir="auto">
                  {text}
                </li>
              ))}
            </ul>
          </section>
        )}
      </Step>
    </div>
  );
}
