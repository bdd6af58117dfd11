import type { ReactNode } from "react";
import { type FoundModels, programNames, type SkippedFind } from "../../contracts/local-models.ts";
import { Button } from "../design/button.tsx";
import { PullRow } from "./pull-row.tsx";

type Search = (words: string) => void;

/** What other programs hold that Roost cannot use as it is. Those with a way forward come first, and the rest fold away. */
export function SkippedFinds({ found, onSearch }: { found: FoundModels; onSearch: Search }): ReactNode {
  if (found.folders.length === 0) return null;
  const { open = [], closed = [] } = Object.groupBy(found.skipped, (skip) =>
    skip.import_source || skip.gguf_search ? "open" : "closed",
  );
  const list = (label: string, skips: SkippedFind[]): ReactNode => (
    <ul className="card" aria-label={label}>
      {skips.map((skip) => (
        <SkippedRow key={skip.path + skip.name} skip={skip} onSearch={onSearch} />
      ))}
    </ul>
  );
  return (
    <section className="stack">
      <div>
        <h3>In other programs</h3>
        <small>
          Roost uses the GGUF models of Ollama, LM Studio and the Hugging Face cache where they lie, and never changes
          them.
        </small>
      </div>
      {open.length > 0 && list("Found in another format", open)}
      {closed.length > 0 && (
        <details className="disclosure">
          <summary>Skipped {closed.length} that Roost cannot use</summary>
          {list("Skipped", closed)}
        </details>
      )}
      <details className="disclosure">
        <summary>Where Roost looked</summary>
        {found.folders.map(({ program, path }) => (
          <small key={program + path}>
            {programNames[program]}: <code>{path}</code>
          </small>
        ))}
      </details>
    </section>
  );
}

function SkippedRow({ skip, onSearch }: { skip: SkippedFind; onSearch: Search }): ReactNode {
  const { name, program, message, import_source, gguf_search } = skip;
  const about = (
    <>
      <span className="badge">In {programNames[program]}</span>
      <small>{message}</small>
    </>
  );
  if (import_source)
    return (
      <PullRow source={import_source} name={name} verb="Import">
        {about}
      </PullRow>
    );
  return (
    <li className="row">
      <div className="grow model-name">
        {name}
        {about}
      </div>
      {gguf_search && <Button onClick={() => onSearch(gguf_search)}>Find GGUF</Button>}
    </li>
  );
}
