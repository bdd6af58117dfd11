import { ArrowUp, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { PlannedStep } from "../../contracts/tasks.ts";
import { useCoders } from "../coders/queries.ts";
import { Button, IconButton } from "../design/button.tsx";
import { SelectField, TextArea, TextField } from "../design/fields.tsx";

interface PlanFieldsProps {
  steps: PlannedStep[];
  /** How many steps come before these. */
  after: number;
  onChange(steps: PlannedStep[]): void;
}

export function PlanFields({ steps, after, onChange }: PlanFieldsProps): ReactNode {
  const coders = (useCoders().data ?? []).flatMap(({ id, name, path }) =>
    path ? [[id, `${name}, in an isolated run`]] : [],
  );
  function renderStep(step: PlannedStep, at: number): ReactNode {
    const name = `Step ${after + at + 1}`;
    const edit = (change: Partial<PlannedStep>): void => onChange(steps.with(at, { ...step, ...change }));
    const others = steps.toSpliced(at, 1);
    return (
      // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be laid out as a card's row
      <div key={at} className="stack" role="group" aria-label={name}>
        <div className="fields">
          <TextField
            label={name}
            required
            maxLength={120}
            value={step.title}
            onChange={({ target }) => edit({ title: target.value })}
          />
          {at > 0 && (
            <IconButton icon={ArrowUp} label="Move up" onClick={() => onChange(others.toSpliced(at - 1, 0, step))} />
          )}
          <IconButton icon={Trash2} label="Remove step" onClick={() => onChange(others)} />
        </div>
        <TextArea
          label="Instructions"
          required
          value={step.instructions}
          onChange={({ target }) => edit({ instructions: target.value })}
        />
        <TextField
          label="Done when"
          required
          value={step.criteria}
          onChange={({ target }) => edit({ criteria: target.value })}
        />
        <TextField
          label="And this command succeeds"
          hint="Optional. It runs in the folder without asking."
          value={step.command ?? ""}
          onChange={({ target }) => edit({ command: target.value || null })}
        />
        {(coders[0] || step.coder) && (
          <SelectField
            label="Done by"
            choices={{ "": "The task's agent", ...Object.fromEntries(coders) }}
            value={step.coder ?? ""}
            onChange={({ target }) => edit({ coder: target.value || null })}
          />
        )}
      </div>
    );
  }
  return (
    <div className="card">
      {steps.map(renderStep)}
      <div>
        <Button onClick={() => onChange([...steps, { title: "", instructions: "", criteria: "" }])}>Add a step</Button>
      </div>
    </div>
  );
}
