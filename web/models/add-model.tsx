import { type ReactNode, type SubmitEvent, useState } from "react";
import { formatBytes, localModelRoutes, type Recommendation } from "../../contracts/local-models.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";

export function RecommendationRow({ model, downloading }: { model: Recommendation; downloading: boolean }): ReactNode {
  const action = useAction();
  const pull = (): Promise<unknown> => api.call(localModelRoutes.pull, { body: { source: model.source } });
  return (
    <li className="stack">
      <div className="row">
        <div className="grow model-name">
          {model.name}
          {!model.fits && <span className="badge">Needs more memory</span>}
          {model.advice && <span className="badge">Too small for agent work</span>}
          <small>
            {formatBytes(model.size_bytes)} · {model.description}
          </small>
        </div>
        {model.installed || downloading ? (
          <small>{model.installed ? "Installed" : "On its way"}</small>
        ) : (
          <Button aria-label={`Download ${model.name}`} disabled={action.pending} onClick={() => action.run(pull)}>
            Download
          </Button>
        )}
      </div>
      <Failure error={action.error} />
    </li>
  );
}

export function SourceForm(): ReactNode {
  const [source, setSource] = useState("");
  const action = useAction();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (await action.run(() => api.call(localModelRoutes.pull, { body: { source } }))) setSource("");
  }

  return (
    <form className="stack" onSubmit={submit}>
      <div className="row">
        <input
          className="input"
          aria-label="Model source"
          placeholder="Hugging Face org/repo, URL or file path"
          spellCheck={false}
          autoCapitalize="off"
          value={source}
          onChange={(event) => setSource(event.target.value)}
        />
        <Button type="submit" variant="primary" disabled={source.trim() === "" || action.pending}>
          Add model
        </Button>
      </div>
      <Failure error={action.error} />
    </form>
  );
}
