import { type ReactNode, useState } from "react";
import { describeCandidate } from "../../client/skill-wording.ts";
import { RoostError } from "../../contracts/errors.ts";
import { plural } from "../../contracts/plural.ts";
import { skillRoutes as routes, type SkillCandidate, type SkillPreview } from "../../contracts/skills.ts";
import { Button } from "../design/button.tsx";
import { Toggle } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { Notes } from "../packages/notes.tsx";
import { api } from "../server/api.ts";

function Candidate({ skill, ...choice }: { skill: SkillCandidate; checked: boolean; onChange(): void }): ReactNode {
  const { name, path, problem, description, errors, warnings, excerpt } = skill;
  if (problem) {
    return (
      <li className="package-item">
        {path}
        <small>Cannot be installed. {problem}</small>
      </li>
    );
  }
  return (
    <li className="stack package-item">
      <Toggle label={name} hint={describeCandidate(skill)} {...choice} />
      <p dir="auto">{description}</p>
      <Notes notes={[...errors, ...warnings]} />
      <details className="disclosure">
        <summary>How it begins</summary>
        <pre className="package-text">{excerpt}</pre>
      </details>
    </li>
  );
}

export function ImportDialog({ preview, onClose }: { preview: SkillPreview; onClose(): void }): ReactNode {
  const { id, origin, skills, skipped } = preview;
  const sound = skills.filter(({ problem }) => !problem);
  // Among many, one that would replace the owner's own has to be chosen.
  const usual = sound.filter(({ effect }) => effect === "add" || !sound[1]).map(({ name }) => name);
  const [names, setNames] = useState(usual);
  const flip = (name: string): void =>
    setNames(names.includes(name) ? names.filter((one) => one !== name) : [...names, name]);

  function install(): Promise<unknown> {
    if (!names[0]) throw new RoostError("invalid_request", "Switch on at least one skill.");
    const replace = sound.some(({ name, effect }) => effect === "replace" && names.includes(name));
    return api.call(routes.install, { params: { id }, body: { names, replace } });
  }

  function close(): void {
    onClose();
    api.call(routes.discard, { params: { id } }).catch(() => {});
  }

  return (
    <FormDialog
      title={`${plural(sound.length, "skill")} in ${origin ?? "this file"}`}
      description="An agent follows a skill's instructions, so install only those that you trust."
      confirm={`Install ${plural(names.length, "skill")}`}
      onSubmit={install}
      onClose={close}
    >
      {sound[2] && (
        <div className="row">
          <Button onClick={() => setNames(names[0] ? [] : usual)}>
            {names[0] ? "Choose none" : "Choose all new ones"}
          </Button>
        </div>
      )}
      <ul className="card">
        {skills.map((skill, index) => (
          <Candidate key={index} skill={skill} checked={names.includes(skill.name)} onChange={() => flip(skill.name)} />
        ))}
      </ul>
      <Notes notes={skipped} label="Left out" />
    </FormDialog>
  );
}
