import { ChevronRight, Laptop } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { describeGrant, peerState } from "../../client/peer-wording.ts";
import { peerRoutes } from "../../contracts/peers.ts";
import { useAgents } from "../agents/queries.ts";
import { Button } from "../design/button.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { SettingsPage } from "../shell/settings-page.tsx";
import { NearbyRoosts } from "./nearby.tsx";
import { usePairing, usePeers } from "./queries.ts";
import { ThisMachine } from "./this-machine.tsx";

export default function PeersPage(): ReactNode {
  const [query, self, agents] = [usePeers(), usePairing(), useAgents().data];
  const [entering, setEntering] = useState<{ address?: string }>();
  const [, navigate] = useLocation();
  const nameOf = (id: string): string => agents?.find((agent) => agent.id === id)?.name ?? id;
  return (
    <SettingsPage
      title="Peers"
      intro="Pair with another Roost to use its models and agents. Each side decides what the other may do."
      action={
        <Button variant="primary" onClick={() => setEntering({})}>
          Enter a code
        </Button>
      }
    >
      <QueryState
        query={query}
        empty="No peers yet. Show a code on the machine that has the models, and enter it on the other."
      />
      {query.data?.[0] && (
        <nav className="card" aria-label="Peers">
          {query.data.map((peer) => (
            <Link key={peer.id} className="card-link" href={`/peers/${peer.id}`}>
              <Laptop />
              <span className="grow">
                <strong>{peer.name}</strong>
                <small>It may {describeGrant(peer.grant, nameOf)}</small>
              </span>
              <span className="badge">{peerState(peer)}</span>
              <ChevronRight />
            </Link>
          ))}
        </nav>
      )}
      {self.data ? <ThisMachine self={self.data} /> : <QueryState query={self} />}
      {self.data && <NearbyRoosts discovery={self.data.discovery} onPair={(address) => setEntering({ address })} />}
      {entering && (
        <FormDialog
          title="Pair with another Roost"
          description="Its owner makes the code under Peers, or with roost peers invite."
          field={{ label: "Pairing code", value: "", placeholder: "roost:…", required: true, maxLength: 4000 }}
          confirm="Ask to pair"
          onSubmit={async (code) =>
            navigate(`/peers/${(await api.call(peerRoutes.ask, { body: { code, ...entering } })).id}`)
          }
          onClose={() => setEntering(undefined)}
        />
      )}
    </SettingsPage>
  );
}
