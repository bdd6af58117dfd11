import type { ReactNode } from "react";
import type { Grant } from "../../contracts/peers.ts";
import { useAgents } from "../agents/queries.ts";
import { SelectField, Toggle } from "../design/fields.tsx";
import { Section } from "../shell/settings-page.tsx";

const levels = { "": "Nothing", message: "Only talk to it", run: "Set it to work on the files in its folder" };

export function GrantFields({ grant, onChange }: { grant: Grant; onChange(grant: Grant): void }): ReactNode {
  const agents = useAgents().data ?? [];
  function choose(id: string, level: string): void {
    const list = (name: "run" | "message"): string[] => [
      ...grant[name].filter((one) => one !== id),
      ...(level === name ? [id] : []),
    ];
    onChange({ ...grant, run: list("run"), message: list("message") });
  }
  return (
    <Section
      title="What it may do here"
      intro="No peer can run a command, or reach anything outside an agent's folder."
    >
      <div className="card">
        <Toggle
          label="Use your local models"
          checked={grant.models}
          onChange={({ target }) => onChange({ ...grant, models: target.checked })}
        />
        {agents.map(({ id, name, working_folder }) => (
          <SelectField
            key={id}
            label={`With ${name}`}
            hint={
              grant.run.includes(id) ? (working_folder ?? "This agent has no folder, so it can only talk.") : undefined
            }
            choices={levels}
            value={grant.run.includes(id) ? "run" : grant.message.includes(id) ? "message" : ""}
            onChange={({ target }) => choose(id, target.value)}
          />
        ))}
        <Toggle
          label="It is my own machine"
          hint="Those agents then recall what they know of you. Otherwise they remember it as another person."
          checked={grant.memory}
          onChange={({ target }) => onChange({ ...grant, memory: target.checked })}
        />
      </div>
    </Section>
  );
}
