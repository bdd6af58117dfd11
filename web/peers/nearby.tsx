import { Radar } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Nearby, peerRoutes as routes, shortKey } from "../../contracts/peers.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { Toggle } from "../design/fields.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { Section } from "../shell/settings-page.tsx";

export function NearbyRoosts({ discovery, onPair }: { discovery: boolean; onPair(address: string): void }): ReactNode {
  const action = useAction();
  return (
    <Section title="Nearby">
      <div className="card">
        <Toggle
          label="Discovery on the local network"
          hint="Finds other Roosts, and a peer whose address has changed. If this machine listens there, anyone on that network can learn that address and the start of its key."
          checked={discovery}
          onChange={({ target }) =>
            action.run(() => api.call(routes.configure, { body: { discovery: target.checked } }))
          }
        />
      </div>
      <Failure error={action.error} />
      {discovery && <Found onPair={onPair} />}
    </Section>
  );
}

/** Each search is sent to the network, so the app's habit of fetching everything again must not repeat it. */
function Found({ onPair }: { onPair(address: string): void }): ReactNode {
  const [found, setFound] = useState<Nearby[]>();
  const action = useAction();
  const search = (): unknown => action.run(async () => setFound((await api.call(routes.nearby, {})).data));
  return (
    <>
      <Failure error={action.error} />
      {found?.[0] && (
        <ul className="card" aria-label="Nearby Roosts">
          {found.map(({ address, key_prefix, peer }) => (
            <li key={address + key_prefix} className="row">
              <Radar />
              <span className="grow">
                <strong>{peer ?? address}</strong>
                <small>
                  {peer && `${address} · `}Its key begins {shortKey(key_prefix)}
                </small>
              </span>
              {!peer && (
                <Button aria-label={`Enter its code: ${address}`} onClick={() => onPair(address)}>
                  Enter its code
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        <Button disabled={action.pending} onClick={search}>
          {action.pending ? "Searching…" : "Search"}
        </Button>
        <small className="grow" role="status">
          {found?.length === 0 && "None answered. The other machine needs discovery on, and to listen on this network."}
        </small>
      </div>
    </>
  );
}
