import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { type Device, noOrigin, deviceRoutes as routes } from "../../contracts/devices.ts";
import type { RoostError } from "../../contracts/errors.ts";
import { Button } from "../design/button.tsx";
import { Callout } from "../design/callout.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { Section } from "../shell/settings-page.tsx";
import { PhoneDialog } from "./phone-dialog.tsx";
import { when } from "./when.ts";

export function Devices({ allowedHosts }: { allowedHosts: string[] }): ReactNode {
  const query = useSWR<Device[], RoostError>(["devices", "list"], async () => (await api.call(routes.list, {})).data);
  const origins = useSWR<string[], RoostError>(
    ["devices", "origins", ...allowedHosts],
    async () => (await api.call(routes.origins, {})).data,
  ).data;
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Devices"
      intro="A phone that is signed in can do all that you can do here."
      action={
        <Button disabled={!origins?.[0]} onClick={() => setAdding(true)}>
          Sign in a phone
        </Button>
      }
    >
      {origins?.length === 0 ? <Callout text={noOrigin} /> : <QueryState query={query} empty="None is signed in." />}
      <ul className="card">
        {query.data?.map((device) => (
          <DeviceRow key={device.id} device={device} />
        ))}
      </ul>
      {adding && origins && (
        <PhoneDialog origins={origins} signedIn={query.data ?? []} onClose={() => setAdding(false)} />
      )}
    </Section>
  );
}

function DeviceRow({ device: { id, name, origin, signed_in_at, last_used_at } }: { device: Device }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <li className="row">
      <div className="grow">
        <strong>{name}</strong>
        <small>{origin}</small>
        <small>
          Last used {when(last_used_at)} · signed in {when(signed_in_at)}
        </small>
      </div>
      <Button aria-label={`Sign out ${name}`} onClick={() => setAsking(true)}>
        Sign out
      </Button>
      {asking && (
        <FormDialog
          title="Sign this device out?"
          description={`"${name}" loses the app at once. Chats that it began go on.`}
          confirm="Sign out"
          destructive
          onSubmit={() => api.call(routes.signOut, { params: { id } })}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
