import type { ReactNode } from "react";
import { engineRoutes } from "../../contracts/engine.ts";
import type { EngineStatus, ResidentModel } from "../../contracts/system.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { Section } from "../shell/settings-page.tsx";
import { Figures, percent } from "./figures.tsx";

const speed = (value: number | null | undefined): string | undefined =>
  value ? `${Math.round(value)} tok/s` : undefined;

export function LoadedModels({ status: { models, waiting_requests: waiting } }: { status: EngineStatus }): ReactNode {
  return (
    <Section title="Loaded" intro={waiting > 0 && `Requests waiting for a model to load: ${waiting}`}>
      <ul className="card">
        {models.map((model) => (
          <LoadedModel key={model.id} model={model} />
        ))}
        {models.length === 0 && <li className="muted">No model is loaded. One loads when you open a chat.</li>}
      </ul>
    </Section>
  );
}

function LoadedModel({ model }: { model: ResidentModel }): ReactNode {
  const { id, device, context_size, active_requests: active, expires_at } = model;
  const queued = model.queued_requests ?? 0;
  const action = useAction();
  const until =
    active === 0 && expires_at && `until ${new Date(expires_at).toLocaleTimeString([], { timeStyle: "short" })}`;
  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <strong>{id}</strong>
          <small>
            {[device.toUpperCase(), `${context_size.toLocaleString()}-token context`, until]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
        <Button
          disabled={action.pending}
          onClick={() => action.run(() => api.call(engineRoutes.unload, { params: { id } }))}
        >
          Unload
        </Button>
      </div>
      <Figures
        figures={{
          Running: `${active - queued}`,
          Queued: `${queued}`,
          Reading: speed(model.prefill_tokens_per_second),
          Writing: speed(model.decode_tokens_per_second),
          "From cache": percent(model.cache_hit_rate),
        }}
      />
      <Failure error={action.error} />
    </li>
  );
}
