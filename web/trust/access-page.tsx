import { X } from "lucide-react";
import type { ReactNode } from "react";
import useSWR from "swr";
import type { RoostError } from "../../contracts/errors.ts";
import { type AccessPolicy, type AccessState, trustRoutes as routes } from "../../contracts/trust.ts";
import { IconButton } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { LineForm } from "../design/line-form.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { Section, SettingsPage } from "../shell/settings-page.tsx";
import { Keys } from "./keys.tsx";

export function AccessPage(): ReactNode {
  const {
    data: access,
    error,
    mutate,
  } = useSWR<AccessState, RoostError>("access", () => api.call(routes.readAccess, {}));
  const change = async (body: Partial<AccessPolicy>): Promise<unknown> =>
    mutate(await api.call(routes.changeAccess, { body }));

  return (
    <SettingsPage
      title="Access"
      intro="Who may use Roost besides you. Programs on this machine need no key for local models."
    >
      <Failure error={error} />
      {access && (
        <>
          <Callout text={reach(access)} />
          <Keys />
          <Section
            title="Allowed origins"
            intro="Web pages and apps that may call Roost from a browser. They never act as you."
          >
            <Allowed
              noun="origin"
              example="https://app.example or vscode-webview://*"
              entries={access.allowed_origins}
              onChange={(allowed_origins) => change({ allowed_origins })}
            />
          </Section>
          <Section
            title="Host names"
            intro="Names besides its address that Roost answers to. Callers who use one need a key."
          >
            <Allowed
              noun="name"
              example="study.local"
              entries={access.allowed_hosts}
              onChange={(allowed_hosts) => change({ allowed_hosts })}
            />
          </Section>
          <Section title="Rate limit" intro="Counted for each key and each allowed origin. You are never limited.">
            <div className="card">
              <LineForm
                key={access.requests_per_minute}
                label="Requests a minute"
                type="number"
                min={1}
                placeholder="No limit"
                defaultValue={access.requests_per_minute ?? ""}
                confirm="Save"
                onSubmit={(limit) => change({ requests_per_minute: limit ? Number(limit) : null })}
              />
            </div>
          </Section>
        </>
      )}
    </SettingsPage>
  );
}

function reach({ network_address }: AccessState): string {
  return network_address
    ? `Roost is also listening on \`${network_address}\`, in plain HTTP. Every caller from the network needs a key.`
    : "Only this machine can reach Roost. With a key, `roost serve --host 0.0.0.0` opens it to your network.";
}

interface AllowedProps {
  noun: string;
  example: string;
  entries: string[];
  onChange(entries: string[]): Promise<unknown>;
}

function Allowed({ noun, example, entries, onChange }: AllowedProps): ReactNode {
  const action = useAction();
  const remove = (entry: string): unknown => action.run(() => onChange(entries.filter((other) => other !== entry)));
  return (
    <ul className="card">
      {entries.map((entry) => (
        <li key={entry} className="row">
          <strong className="grow">{entry}</strong>
          <IconButton icon={X} label={`Remove ${entry}`} disabled={action.pending} onClick={() => remove(entry)} />
        </li>
      ))}
      <li className="stack">
        <Failure error={action.error} />
        <LineForm
          label={`New ${noun}`}
          placeholder={example}
          required
          confirm="Allow"
          onSubmit={(entry) => onChange([...entries, entry])}
        />
      </li>
    </ul>
  );
}
