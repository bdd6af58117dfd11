import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type RoostError, toRoostError } from "../../contracts/errors.ts";
import {
  fitLabels,
  formatBytes,
  formatParameters,
  type HubModel,
  localModelRoutes,
  repositoryName,
} from "../../contracts/local-models.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { PullRow } from "./pull-row.tsx";

type Search = (words: string) => void;

/** Asks once. The app's other queries repeat on focus and after each change, and the hub should hear only what was asked. */
function useHubAnswer<Answer>(
  ask: (subject: string, signal: AbortSignal) => Promise<Answer>,
  subject: string,
): { data?: Answer; error?: RoostError } {
  const [outcome, setOutcome] = useState<{ data?: Answer; error?: RoostError }>({});
  useEffect(() => {
    const leaving = new AbortController();
    ask(subject, leaving.signal).then(
      (data) => setOutcome({ data }),
      (error) => leaving.signal.aborted || setOutcome({ error: toRoostError(error) }),
    );
    return () => leaving.abort();
  }, [ask, subject]);
  return outcome;
}

const search = (query: string, signal: AbortSignal) => api.call(localModelRoutes.search, { query: { query }, signal });
const listVariants = (repository: string, signal: AbortSignal) =>
  api.call(localModelRoutes.variants, { query: { repository }, signal });

/** The repositories that match some words, or the quantizations of the one that they name. */
export function HubResults({ words, onSearch }: { words: string; onSearch: Search }): ReactNode {
  const exact = repositoryName.safeParse({ repository: words }).success;
  return exact ? <Variants repository={words} onSearch={onSearch} /> : <Matches words={words} onSearch={onSearch} />;
}

function Matches({ words, onSearch }: { words: string; onSearch: Search }): ReactNode {
  const { data, error } = useHubAnswer(search, words);
  if (!data)
    return error ? (
      <Failure error={error} />
    ) : (
      <p className="muted" role="status">
        Searching…
      </p>
    );
  if (data.data.length === 0) return <Callout text="No GGUF repository has that in its name. Try fewer words." />;
  return (
    <ul className="card" aria-label="Search results">
      {data.data.map((model) => (
        <Match key={model.repository} model={model} onSearch={onSearch} />
      ))}
    </ul>
  );
}

function Match({ model, onSearch }: { model: HubModel; onSearch: Search }): ReactNode {
  const [open, setOpen] = useState(false);
  const { repository, parameters, downloads, gated } = model;
  const facts = [
    parameters && `${formatParameters(parameters)} parameters`,
    `${downloads.toLocaleString("en", { notation: "compact" })} downloads`,
  ];
  return (
    <li className="stack">
      <button type="button" className="row hub-match" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="grow model-name">
          {repository}
          {gated && <span className="badge">Needs HF_TOKEN</span>}
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </span>
        {open ? <ChevronDown /> : <ChevronRight />}
      </button>
      {open && <Variants repository={repository} onSearch={onSearch} />}
    </li>
  );
}

function Variants({ repository, onSearch }: { repository: string; onSearch: Search }): ReactNode {
  const { data, error } = useHubAnswer(listVariants, repository);
  if (!data)
    return error ? (
      <Failure error={error} />
    ) : (
      <p className="muted" role="status">
        Listing its files…
      </p>
    );
  const { variants, problem, gguf_search, memory_bytes } = data;
  if (problem) {
    return (
      <Callout text={problem}>
        {gguf_search && <Button onClick={() => onSearch(gguf_search)}>Find the GGUF edition</Button>}
      </Callout>
    );
  }
  return (
    <>
      <ul className="card variants" aria-label={`Sizes of ${repository}`}>
        {variants.map(({ source, name, size_bytes, download_bytes, fit, preferred }) => (
          <PullRow key={source} source={source} name={name}>
            {preferred && variants.length > 1 && <span className="badge">Usual choice</span>}
            <span className="badge" data-accent={fit === "fits" || undefined}>
              {fitLabels[fit]}
            </span>
            <small>
              {formatBytes(size_bytes)}
              {download_bytes !== size_bytes && `, from a download of ${formatBytes(download_bytes)}`}
            </small>
          </PullRow>
        ))}
      </ul>
      <small>This machine has {formatBytes(memory_bytes)} of memory.</small>
    </>
  );
}
