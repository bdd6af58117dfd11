import { type ReactNode, useState } from "react";
import useSWR from "swr";
import type { RoostError } from "../../contracts/errors.ts";
import { type AccessKey, trustRoutes as routes, type Scope, scope, scopeMeanings } from "../../contracts/trust.ts";
import { Button } from "../design/button.tsx";
import { CopyButton } from "../design/copy-button.tsx";
import { numberOf, SelectField, TextField, Toggle, textOf } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { Section } from "../shell/settings-page.tsx";
import { when } from "./when.ts";

const scopeNames: Record<Scope, string> = {
  models: "Local models",
  providers: "Providers",
  "manage-models": "Managing models",
  mcp: "MCP",
  agents: "Agents",
};
const lifetimes = { 1: "In a day", 7: "In a week", 30: "In 30 days", 365: "In a year", "": "Never" };
const dayMs = 86_400_000;

export function Keys(): ReactNode {
  const query = useSWR<AccessKey[], RoostError>("keys", async () => (await api.call(routes.listKeys, {})).data);
  const [creating, setCreating] = useState(false);
  const [fresh, setFresh] = useState<{ id: string; key: string }>();

  async function create(form: FormData): Promise<void> {
    const days = numberOf(form, "days");
    const body = {
      name: textOf(form, "name"),
      scopes: scope.options.filter((name) => form.has(name)),
      expires_at: days === null ? null : new Date(Date.now() + days * dayMs).toISOString(),
      requests_per_minute: numberOf(form, "rate"),
    };
    setFresh(await api.call(routes.createKey, { body }));
  }

  return (
    <Section
      title="Access keys"
      intro="Give each program or person their own, with only what they need."
      action={
        <Button variant="primary" onClick={() => setCreating(true)}>
          New key
        </Button>
      }
    >
      <QueryState
        query={query}
        empty="No keys yet. Make one for a program on another machine, or for one that uses your providers or agents."
      />
      <ul className="card">
        {query.data?.map((record) => (
          <KeyRow key={record.id} record={record} secret={record.id === fresh?.id ? fresh.key : undefined} />
        ))}
      </ul>
      {creating && (
        <FormDialog
          title="New access key"
          description="No key can change settings, providers or other keys."
          confirm="Create key"
          onSubmit={(_, form) => create(form)}
          onClose={() => setCreating(false)}
        >
          <TextField label="Name" name="name" required maxLength={80} placeholder="Who or what it is for" />
          {scope.options.map((name) => (
            <Toggle
              key={name}
              name={name}
              label={scopeNames[name]}
              hint={scopeMeanings[name]}
              defaultChecked={name === "models"}
              disabled={name === "models"}
            />
          ))}
          <div className="fields">
            <SelectField label="Expires" name="days" choices={lifetimes} defaultValue="" />
            <TextField label="Requests a minute" name="rate" type="number" min={1} placeholder="General limit" />
          </div>
        </FormDialog>
      )}
    </Section>
  );
}

function KeyRow({ record, secret }: { record: AccessKey; secret: string | undefined }): ReactNode {
  const { id, name, expires_at, last_used_at, requests_per_minute } = record;
  const [revoking, setRevoking] = useState(false);
  const expired = expires_at !== null && Date.parse(expires_at) <= Date.now();
  const facts = [
    `…${record.hint}`,
    last_used_at ? `last used ${when(last_used_at)}` : "never used",
    expires_at && !expired && `expires ${when(expires_at)}`,
    requests_per_minute && `${requests_per_minute} a minute`,
  ];

  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <strong>{name}</strong>
          {expired && <span className="badge">Expired</span>}
          <small>{record.scopes.map((held) => scopeNames[held]).join(", ")}</small>
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </div>
        <Button aria-label={`Revoke ${name}`} onClick={() => setRevoking(true)}>
          Revoke
        </Button>
      </div>
      {secret && (
        <div className="callout" role="status">
          <div className="grow">
            <code>{secret}</code>
            <small>Copy it now. Roost keeps only a digest, and cannot show it again.</small>
          </div>
          <CopyButton text={secret} label="Copy key" />
        </div>
      )}
      {revoking && (
        <FormDialog
          title="Revoke this key?"
          description={`Whatever uses "${name}" is refused from its next request on.`}
          confirm="Revoke"
          destructive
          onSubmit={() => api.call(routes.revokeKey, { params: { id } })}
          onClose={() => setRevoking(false)}
        />
      )}
    </li>
  );
}
