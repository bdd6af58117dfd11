import type { ReactNode } from "react";
import useSWR from "swr";
import type { RoostError } from "../../contracts/errors.ts";
import { type AccessState, trustRoutes } from "../../contracts/trust.ts";
import { Callout } from "../design/callout.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { SettingsOf } from "../settings/settings-group.tsx";
import { SettingsPage } from "../shell/settings-page.tsx";
import { Devices } from "./devices.tsx";
import { Keys } from "./keys.tsx";

export default function AccessPage(): ReactNode {
  const query = useSWR<AccessState, RoostError>("access", () => api.call(trustRoutes.readAccess, {}));
  return (
    <SettingsPage title="Access" intro="Who may use Roost besides you.">
      <QueryState query={query} />
      {query.data && (
        <>
          <Callout text={reach(query.data)} />
          <Devices allowedHosts={query.data.allowed_hosts} />
          <Keys />
          <SettingsOf group="access" title="Settings" />
        </>
      )}
    </SettingsPage>
  );
}

function reach({ network_address, allowed_hosts }: AccessState): string {
  if (network_address?.includes("://")) return `Roost is deployed at \`${network_address}\`. Every caller needs a key.`;
  const near = allowed_hosts[0]
    ? "Roost listens only on this machine, where a proxy can pass on calls to the hosts that you allow."
    : "Only this machine can reach Roost. With a key, `roost serve --host 0.0.0.0` opens it to your network.";
  const beyond = network_address
    ? `Roost is also listening on \`${network_address}\`, in plain HTTP. Every caller from the network needs a key, or to be a device that you have signed in.`
    : near;
  return `${beyond} Programs on this machine need no key for local models.`;
}
