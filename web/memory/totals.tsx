import type { ReactNode } from "react";
import { Link } from "wouter";
import { describeSearch } from "../../client/memory-wording.ts";
import { localModelRoutes } from "../../contracts/local-models.ts";
import type { MemoryOverview } from "../../contracts/memory.ts";
import { defaultEmbedder } from "../../contracts/memory-settings.ts";
import { plural } from "../../contracts/plural.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure, ServerText } from "../design/callout.tsx";
import { Figures } from "../engine/figures.tsx";
import { api } from "../server/api.ts";
import { useSettings } from "../server/queries.ts";
import { useAction } from "../server/use-action.ts";
import { useEmbedderComing } from "./queries.ts";
import "../engine/engine.css";

/** What memory holds, and how its search and its distillation stand. */
export function Totals({ overview: { totals, search, waiting } }: { overview: MemoryOverview }): ReactNode {
  // The embedding model is fetched only once there is something to search.
  const empty = Object.values(totals).every((count) => count === 0);
  const notes = [
    search.mode === "hybrid" && describeSearch(search),
    waiting > 0 && `Facts are still to be noted from ${plural(waiting, "conversation")}.`,
  ].filter(Boolean);
  return (
    <>
      <section className="card" aria-label="Totals">
        <Figures
          figures={{
            Facts: totals.facts.toLocaleString(),
            "No longer so": totals.superseded.toLocaleString(),
            Summaries: totals.episodes.toLocaleString(),
            Messages: totals.messages.toLocaleString(),
            "Set aside": totals.set_aside.toLocaleString(),
          }}
        />
        {notes[0] && (
          <small>
            <ServerText text={notes.join(" ")} />
          </small>
        )}
      </section>
      {search.mode === "text" && !empty && <WordsOnly notice={describeSearch(search)} />}
    </>
  );
}

function WordsOnly({ notice }: { notice: string }): ReactNode {
  const action = useAction();
  const coming = useEmbedderComing();
  const isDefault = useSettings().data?.embedding_model === defaultEmbedder.id;
  const download = (): Promise<unknown> =>
    api.call(localModelRoutes.pull, { body: { source: defaultEmbedder.source } });
  return (
    <>
      <Callout text={notice}>
        {!isDefault ? (
          <Link href="/settings?setting=embedding_model">Choose a model</Link>
        ) : coming ? (
          <Link href="/models">See its progress</Link>
        ) : (
          <Button disabled={action.pending} onClick={() => action.run(download)}>
            Download it
          </Button>
        )}
      </Callout>
      <Failure error={action.error} />
    </>
  );
}
