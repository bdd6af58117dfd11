import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { testWords } from "../../client/rule-wording.ts";
import type { HappeningKind } from "../../contracts/happenings.ts";
import type { Condition } from "../../contracts/rules.ts";
import { Button, IconButton } from "../design/button.tsx";
import { SelectField, TextField } from "../design/fields.tsx";
import "./rules.css";

const ofRuns = ["source", "title", "agent_id", "project_id", "session_id", "model"];
const facts: Record<HappeningKind, string[]> = {
  webhook: ["event", "body.action", "body.ref"],
  "run.succeeded": ofRuns,
  "run.failed": [...ofRuns, "error_code"],
  "run.stalled": [...ofRuns, "waits_for"],
  "check.failed": [...ofRuns, "command", "exit_code"],
};

interface ConditionsProps {
  on: HappeningKind;
  where: Condition[];
  onChange(where: Condition[]): void;
}

export function Conditions({ on, where, onChange }: ConditionsProps): ReactNode {
  const list = useId();
  return (
    <div className="stack">
      {[...where.entries()].map(([at, condition]) => {
        const edit = (change: Partial<Condition>): void => onChange(where.with(at, { ...condition, ...change }));
        return (
          <fieldset key={at} className="rule-condition" aria-label={`Condition ${at + 1}`}>
            <TextField
              label="Fact"
              required
              list={list}
              spellCheck={false}
              value={condition.fact}
              onChange={({ target }) => edit({ fact: target.value })}
            />
            <SelectField
              label="Test"
              choices={testWords}
              value={condition.test}
              onChange={({ target }) => edit({ test: target.value as Condition["test"] })}
            />
            <TextField
              label="Value"
              value={String(condition.value)}
              onChange={({ target }) => edit({ value: target.value })}
            />
            <IconButton icon={X} label="Remove this condition" onClick={() => onChange(where.toSpliced(at, 1))} />
          </fieldset>
        );
      })}
      <datalist id={list}>
        {facts[on].map((fact) => (
          <option key={fact} value={fact} />
        ))}
      </datalist>
      <div className="row">
        <Button onClick={() => onChange([...where, { fact: "", test: "is", value: "" }])}>Add a condition</Button>
      </div>
    </div>
  );
}
