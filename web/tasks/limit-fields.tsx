import type { ReactNode } from "react";
import type { Task, TaskBudget } from "../../contracts/tasks.ts";
import { TextField } from "../design/fields.tsx";
import type { Edit } from "../shell/edit-form.tsx";
import { Section } from "../shell/settings-page.tsx";

export type Limits = Pick<Task, "budget" | "retries">;

/** `unit` is how many of the budget's make one of the field's. */
const fields: { name: keyof TaskBudget; label: string; unit?: number; min: number; step: number | "any" }[] = [
  { name: "seconds", label: "Minutes", unit: 60, min: 0.01, step: "any" },
  { name: "model_calls", label: "Model calls", min: 1, step: 1 },
  { name: "tool_calls", label: "Tool calls", min: 0, step: 1 },
  { name: "cost_usd", label: "US dollars", min: 0.0001, step: "any" },
  { name: "step_seconds", label: "Minutes", unit: 60, min: 0.01, step: "any" },
];

interface LimitProps {
  limits: Limits;
  edit: Edit<Limits>;
  /** What the plan is made of. */
  part?: string;
}

export function LimitFields({ limits: { budget, retries }, edit, part = "a step" }: LimitProps): ReactNode {
  return (
    <Section title="Budget" intro="It stops at the first of these, and goes on if you raise it. Empty is no limit.">
      <div className="card">
        <div className="field-grid">
          {fields.map(({ name, unit, ...field }) => {
            const most = budget[name];
            const stored = (typed: number): number => (unit ? Math.round(typed * unit) : typed);
            return (
              <TextField
                key={name}
                type="number"
                {...field}
                label={name === "step_seconds" ? `${field.label} ${part}` : field.label}
                value={most === null ? "" : unit ? Number((most / unit).toFixed(2)) : most}
                onChange={({ target }) =>
                  edit({ budget: { ...budget, [name]: target.value === "" ? null : stored(target.valueAsNumber) } })
                }
              />
            );
          })}
          <TextField
            label={`Retries ${part}`}
            type="number"
            min={0}
            max={10}
            value={retries}
            onChange={({ target }) => edit({ retries: Number(target.value) })}
          />
        </div>
      </div>
    </Section>
  );
}
