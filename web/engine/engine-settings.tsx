import type { ReactNode } from "react";
import { settingsRoutes } from "../../contracts/settings.ts";
import type { EngineConfiguration } from "../../contracts/system.ts";
import { Failure } from "../design/callout.tsx";
import { SelectField, Toggle } from "../design/fields.tsx";
import { LineForm } from "../design/line-form.tsx";
import { api } from "../server/api.ts";
import { useLocalModels } from "../server/queries.ts";
import { useAction } from "../server/use-action.ts";
import { Section } from "../shell/settings-page.tsx";

const idleChoices = {
  0: "At once",
  5: "After 5 minutes",
  15: "After 15 minutes",
  30: "After 30 minutes",
  60: "After an hour",
  null: "Never",
};

const save = (engine: Partial<EngineConfiguration>): Promise<unknown> =>
  api.call(settingsRoutes.change, { body: { engine } });

export function EngineSettings({ configuration }: { configuration: EngineConfiguration }): ReactNode {
  const { idle_minutes, several_models, draft_model, cache_bytes } = configuration;
  const { data: models = [] } = useLocalModels();
  const action = useAction();
  const change = (engine: Partial<EngineConfiguration>): unknown => action.run(() => save(engine));
  const drafters = models.filter(({ kind }) => kind !== "embedding").map(({ id }) => [id, id]);
  return (
    <Section title="Settings">
      <Failure error={action.error} />
      <div className="card">
        <SelectField
          label="Unload an idle model"
          choices={idleChoices}
          value={String(idle_minutes)}
          onChange={({ target }) => change({ idle_minutes: JSON.parse(target.value) })}
        />
        <Toggle
          label="Keep several models loaded"
          hint="While memory allows. Otherwise a chat model makes way for the next."
          checked={several_models}
          onChange={({ target }) => change({ several_models: target.checked })}
        />
        <SelectField
          label="Draft model"
          hint="A much smaller model of the same family, which guesses ahead. Answers stay the same."
          choices={{ "": "None", ...Object.fromEntries(drafters) }}
          value={draft_model ?? ""}
          onChange={({ target }) => change({ draft_model: target.value || null })}
        />
        <LineForm
          key={cache_bytes}
          label="Disk for the prompt cache, in GB"
          type="number"
          min={0}
          step="any"
          required
          defaultValue={cache_bytes / 1e9}
          confirm="Save"
          onSubmit={(size) => save({ cache_bytes: Math.round(Number(size) * 1e9) })}
        />
      </div>
    </Section>
  );
}
