import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { useLocation } from "wouter";
import { plural } from "../../contracts/plural.ts";
import { skillRoutes as routes, type SkillPreview, slugOf } from "../../contracts/skills.ts";
import { useSettled } from "../browser/use-settled.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { TextArea, Toggle } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { Notes } from "../packages/notes.tsx";
import { addressOf, api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { EditForm } from "../shell/edit-form.tsx";
import { DeleteButton } from "../shell/item-buttons.tsx";
import { LoadingPage, MissingPage } from "../shell/page.tsx";
import { Section, SettingsPage } from "../shell/settings-page.tsx";
import { ImportDialog } from "./import-dialog.tsx";
import { SkillFiles } from "./skill-files.tsx";

const formats = { zip: "Zip", json: "JSON", md: "Markdown" };

function Editor({ text, onChange }: { text: string; onChange(text: string): void }): ReactNode {
  const body = { text: useSettled(text, 400) };
  const { data } = useSWR(["skill-check", body.text], () => api.call(routes.validate, { body }));
  return (
    <div className="stack package-editor">
      <TextArea label="SKILL.md" spellCheck={false} value={text} onChange={({ target }) => onChange(target.value)} />
      {data?.errors.map((error) => (
        <Callout key={error} tone="warning" text={error} />
      ))}
      <Notes notes={data?.warnings ?? []} label="Warnings" />
    </div>
  );
}

export default function SkillPage({ id }: { id: string }): ReactNode {
  const params = { id };
  const query = useSWR(["extensions", "skill", id], () => api.call(routes.show, { params }), {
    keepPreviousData: false,
  });
  const action = useAction();
  const [, navigate] = useLocation();
  const [copying, setCopying] = useState(false);
  const [preview, setPreview] = useState<SkillPreview>();
  const { data: skill, error } = query;
  if (error?.code === "not_found")
    return <MissingPage heading="There is no such skill" reason="It may have been deleted." />;
  if (!skill) return <LoadingPage query={query} />;
  const { name, built_in, origin } = skill;

  const copy = async (typed: string): Promise<void> =>
    navigate(`/skills/${(await api.call(routes.copy, { params, body: { name: slugOf(typed) } })).id}`);
  const fetchAgain = (source: string): unknown =>
    action.run(async () => setPreview(await api.call(routes.preview, { body: { source, name } })));

  return (
    <SettingsPage
      title={name}
      parent={{ href: "/skills", label: "All skills" }}
      intro={
        built_in ? "It is built in. To change it, copy it." : `Loading it takes about ${plural(skill.tokens, "token")}.`
      }
      action={
        <>
          {!built_in && (
            <DeleteButton
              noun="skill"
              list="/skills"
              description={`“${name}” and its files will be deleted.`}
              remove={() => api.call(routes.remove, { params })}
            />
          )}
          <Button onClick={() => setCopying(true)}>Copy</Button>
        </>
      }
    >
      <div className="card">
        <Toggle
          label="On"
          hint="To keep it from one agent only, deny it on that agent's page."
          checked={skill.enabled}
          onChange={({ target }) =>
            action.run(() => api.call(routes.change, { params, body: { enabled: target.checked } }))
          }
        />
        {origin && (
          <div className="row package-item">
            <span className="grow">
              Imported from
              <small>{origin}</small>
            </span>
            <Button disabled={action.pending} onClick={() => fetchAgain(origin)}>
              Check for an update
            </Button>
          </div>
        )}
      </div>
      <Failure error={action.error} />
      {built_in ? (
        <pre className="package-text">{skill.text}</pre>
      ) : (
        <>
          <EditForm stored={skill} onSave={({ text }) => api.call(routes.change, { params, body: { text } })}>
            {({ text }, edit) => <Editor text={text} onChange={(text) => edit({ text })} />}
          </EditForm>
          <SkillFiles skill={skill} />
        </>
      )}
      <Section title="Export" intro="Other apps take the zip. Markdown is SKILL.md alone.">
        <div className="row wrap">
          {Object.entries(formats).map(([format, label]) => (
            <a
              key={format}
              className="button"
              data-variant="outline"
              href={`${addressOf(routes.export, params)}?format=${format}`}
              download
            >
              {label}
            </a>
          ))}
        </div>
      </Section>
      {copying && (
        <FormDialog
          title={`Copy ${name}`}
          description={
            built_in ? "A copy with the same name takes the built-in one's place." : "Its files are copied too."
          }
          field={{ label: "Name", value: `my-${name}`.slice(0, 64), required: true, maxLength: 64 }}
          confirm="Copy"
          onSubmit={copy}
          onClose={() => setCopying(false)}
        />
      )}
      {preview && <ImportDialog preview={preview} onClose={() => setPreview(undefined)} />}
    </SettingsPage>
  );
}
