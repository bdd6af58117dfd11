import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { presetNames } from "../../client/computer-wording.ts";
import type { Agent } from "../../contracts/agents.ts";
import { computerPreset } from "../../contracts/computer-settings.ts";
import { plural } from "../../contracts/plural.ts";
import { type AgentFeatures, agentFeatures } from "../../contracts/tools.ts";
import { NameField, SelectField, TextArea, TextField, Toggle } from "../design/fields.tsx";
import { FolderField } from "../files/folder-field.tsx";
import { ModelField } from "../models/model-field.tsx";
import { SandboxSwitch } from "../sandbox/agent-switch.tsx";
import type { Edit } from "../shell/edit-form.tsx";
import { Section } from "../shell/settings-page.tsx";
import { ThemeField } from "../themes/theme-field.tsx";
import { GenerationFields } from "./generation-fields.tsx";

const featureNames: Record<Exclude<keyof AgentFeatures, "memory">, string> = {
  tools: "Tools",
  files: "Files",
  edits: "Edits",
  shell: "Shell",
  git: "Git",
  history: "History",
  scheduling: "Self-scheduling",
  database: "Database",
  questions: "Questions",
  delegation: "Delegation",
  documents: "Documents",
  knowledge: "Knowledge",
  web: "Web",
  computer: "Computer use",
  extensions: "Extensions",
  settings: "Settings",
};

export function AgentFields({ agent, edit }: { agent: Agent; edit: Edit<Agent> }): ReactNode {
  const { features } = agent;
  return (
    <>
      <div className="card">
        <div className="stack">
          <NameField name={agent.name} maxLength={200} edit={edit} />
          <TextField
            label="Description"
            hint="What it is for. An agent that delegates reads this."
            maxLength={1000}
            value={agent.description}
            onChange={({ target }) => edit({ description: target.value })}
          />
          <TextArea
            label="System prompt"
            value={agent.system_prompt}
            onChange={({ target }) => edit({ system_prompt: target.value })}
          />
        </div>
        <FolderField
          folder={agent.working_folder}
          otherwise={
            agent.sandbox
              ? "None. It works in its sandbox's home."
              : "None. It has file tools only in a chat or a project that has a folder."
          }
          onChange={(working_folder) => edit({ working_folder })}
        />
        <ThemeField theme={agent.theme} onChange={(theme) => edit({ theme })} />
      </div>
      <Section title="Model and generation" intro="An empty field leaves the choice to the model.">
        <div className="card">
          <ModelField
            label="Model"
            otherwise="The default model"
            model={agent.model}
            onChange={(model) => edit({ model })}
          />
          <GenerationFields generation={agent.generation} onChange={(generation) => edit({ generation })} />
        </div>
      </Section>
      <Section title="Memory">
        <div className="card">
          <Toggle
            label="Memory"
            hint="Remember across chats, and search what is remembered. Turning it off deletes nothing."
            checked={features.memory}
            onChange={({ target }) => edit({ features: { ...features, memory: target.checked } })}
          />
          <Link className="card-link" href={`/memory?agent=${agent.id}`}>
            <span className="grow">
              It remembers {plural(agent.memory_entry_count, "fact or summary", "facts and summaries")}
            </span>
            <ChevronRight />
          </Link>
        </div>
      </Section>
      <SandboxSwitch agent={agent} edit={edit} />
      <Section title="What it may do" intro="A tool behind a switch that is off is neither offered nor run.">
        <div className="card">
          {agentFeatures
            .keyof()
            .exclude(["memory"])
            .options.map((name) => (
              <Toggle
                key={name}
                label={featureNames[name]}
                hint={agentFeatures.shape[name].description}
                checked={features[name]}
                disabled={name !== "tools" && !features.tools}
                onChange={({ target }) => edit({ features: { ...features, [name]: target.checked } })}
              />
            ))}
          {features.computer && (
            <SelectField
              label="Ceiling for computer use"
              hint="It never goes beyond this preset, whatever the Computer use page allows."
              choices={{ "": "None", ...presetNames }}
              value={agent.computer_ceiling ?? ""}
              onChange={({ target }) => edit({ computer_ceiling: computerPreset.safeParse(target.value).data ?? null })}
            />
          )}
          <TextArea
            label="Denied"
            hint="One to a line: a tool's name, or a command's first words, such as git push. These never run, at any approval level."
            placeholder="Nothing is denied"
            spellCheck={false}
            value={agent.denied.join("\n")}
            onChange={({ target }) => edit({ denied: target.value.split("\n") })}
          />
        </div>
      </Section>
    </>
  );
}
