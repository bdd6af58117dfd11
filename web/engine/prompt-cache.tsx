import type { ReactNode } from "react";
import { engineRoutes } from "../../contracts/engine.ts";
import { formatBytes } from "../../contracts/local-models.ts";
import type { CacheMiss, EngineCounters, EngineStatus } from "../../contracts/system.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { Section } from "../shell/settings-page.tsx";
import { Figures, percent } from "./figures.tsx";

const reasons: Record<CacheMiss["reason"], string> = {
  empty: "Nothing was cached",
  diverged: "The prompt changed",
  damaged: "A cache file was damaged",
  no_checkpoint: "This model cannot go back to where the prompt changed",
};

export function PromptCache({
  status: { cache, counters, recent_misses: misses },
}: {
  status: EngineStatus;
}): ReactNode {
  const action = useAction();
  const total = (name: keyof EngineCounters): number =>
    Object.values(counters).reduce((sum, counts) => sum + counts[name], 0);
  const clear = (
    <Button disabled={action.pending} onClick={() => action.run(() => api.call(engineRoutes.clearCache, {}))}>
      Clear
    </Button>
  );
  return (
    <Section
      title="Prompt cache"
      intro="What a model has read once, it keeps across chats and restarts."
      action={clear}
    >
      <Failure error={action.error} />
      <div className="card">
        <Figures
          figures={{
            "On disk": formatBytes(cache.bytes),
            Prompts: cache.entries.toLocaleString(),
            "Tokens reused": total("cached_tokens").toLocaleString(),
            "Read ahead": total("prepared_tokens").toLocaleString(),
            "Guesses right": percent(total("accepted_tokens") / total("drafted_tokens")),
          }}
        />
        {misses.length > 0 && (
          <details className="disclosure">
            <summary>Recent misses ({misses.length})</summary>
            {misses.map((miss) => (
              <Miss key={`${miss.at} ${miss.prompt_tokens} ${miss.prompt_text}`} miss={miss} />
            ))}
          </details>
        )}
      </div>
    </Section>
  );
}

function Miss({ miss }: { miss: CacheMiss }): ReactNode {
  const { at, model, reason, cached_tokens, prompt_tokens, differs_at } = miss;
  return (
    <div className="cache-miss">
      {reasons[reason]}
      {reason === "diverged" && ` at token ${differs_at.toLocaleString()}`}
      <small>
        {new Date(at).toLocaleTimeString()} · {model} · {cached_tokens.toLocaleString()} of{" "}
        {prompt_tokens.toLocaleString()} tokens reused
      </small>
      {miss.cached_text && (
        <pre>
          {miss.before}
          <del>{miss.cached_text}</del>
          <ins>{miss.prompt_text}</ins>
        </pre>
      )}
    </div>
  );
}
