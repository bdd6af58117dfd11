import { Bot, Boxes } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { peerModelIds, peerState } from "../../client/peer-wording.ts";
import { type Peer, peerBackend, peerRoutes as routes, shortKey } from "../../contracts/peers.ts";
import { sessionRoutes } from "../../contracts/sessions.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { TextField } from "../design/fields.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { EditForm } from "../shell/edit-form.tsx";
import { DeleteButton } from "../shell/item-buttons.tsx";
import { LoadingPage, MissingPage } from "../shell/page.tsx";
import { Section, SettingsPage } from "../shell/settings-page.tsx";
import { GrantFields } from "./grant-fields.tsx";
import { usePairing, usePeers } from "./queries.ts";

const parent = { href: "/peers", label: "All peers" };

function Approval({ peer: { id, key, grant: none } }: { peer: Peer }): ReactNode {
  const [grant, setGrant] = useState(none);
  const [, navigate] = useLocation();
  const action = useAction();
  const params = { id };
  return (
    <>
      <Callout text={`Approve it only if that machine shows the key ${shortKey(key)}.`} />
      <GrantFields grant={grant} onChange={setGrant} />
      <Failure error={action.error} />
      <div className="row">
        <span className="grow" />
        <Button onClick={() => action.run(() => api.call(routes.remove, { params }).then(() => navigate(parent.href)))}>
          Decline
        </Button>
        <Button
          variant="primary"
          onClick={() => action.run(() => api.call(routes.approve, { params, body: { grant } }))}
        >
          Approve
        </Button>
      </div>
    </>
  );
}

function Offer({ peer: { name, offer } }: { peer: Peer }): ReactNode {
  const [, navigate] = useLocation();
  const action = useAction();
  const chat = (body: { model: string } | { backend: string }): unknown =>
    action.run(async () => navigate(`/chats/${(await api.call(sessionRoutes.create, { body })).id}`));
  const models = peerModelIds(name, offer);
  return (
    <Section
      title="What you may do there"
      intro={models[0] || offer.agents[0] ? undefined : "Its owner has granted this machine nothing."}
    >
      <Failure error={action.error} />
      <div className="card">
        {models.map((model, at) => (
          <div key={model} className="row">
            <Boxes />
            <span className="grow truncate">{model}</span>
            {offer.models[at]?.kind !== "embedding" && (
              <Button aria-label={`Chat with ${model}`} onClick={() => chat({ model })}>
                Chat
              </Button>
            )}
          </div>
        ))}
        {offer.agents.map((agent) => (
          <div key={agent.id} className="row">
            <Bot />
            <span className="grow truncate">{agent.name}</span>
            <small>{agent.may === "run" ? "Works in its folder there" : "Only talks"}</small>
            <Button
              aria-label={`Chat with ${agent.name}`}
              onClick={() => chat({ backend: peerBackend(name, agent.id) })}
            >
              Chat
            </Button>
          </div>
        ))}
      </div>
    </Section>
  );
}

function Settings({ peer: { id, name, addresses, grant } }: { peer: Peer }): ReactNode {
  return (
    <EditForm
      stored={{ id, name, grant, addresses: addresses.join(", ") }}
      onSave={({ name, grant, addresses }) =>
        api.call(routes.change, {
          params: { id },
          body: { name, grant, addresses: addresses?.split(/[\s,;]+/).filter(Boolean) },
        })
      }
    >
      {(fields, edit) => (
        <>
          <GrantFields grant={fields.grant} onChange={(grant) => edit({ grant })} />
          <div className="card">
            <div className="stack">
              <TextField
                label="Name"
                hint="Chats and agents that name its models or agents keep the old one."
                required
                value={fields.name}
                onChange={({ target }) => edit({ name: target.value })}
              />
              <TextField
                label="Addresses"
                hint="With none, it can call this machine and cannot be called."
                spellCheck={false}
                value={fields.addresses}
                onChange={({ target }) => edit({ addresses: target.value })}
              />
            </div>
          </div>
        </>
      )}
    </EditForm>
  );
}

export default function PeerPage({ id }: { id: string }): ReactNode {
  const [query, self] = [usePeers(), usePairing().data];
  const action = useAction();
  if (!query.data) return <LoadingPage query={query} />;
  const peer = query.data.find((one) => one.id === id);
  if (!peer)
    return (
      <MissingPage heading="There is no such peer" reason="It may have been revoked, or its request may have lapsed." />
    );
  const { name, state, key, error, addresses } = peer;
  const params = { id };
  const buttons = (
    <>
      <DeleteButton
        noun="peer"
        list={parent.href}
        description={`${name} can do nothing here from this moment, and its work here stops. Its chats stay.`}
        remove={() => api.call(routes.remove, { params })}
      />
      {addresses[0] && (
        <Button disabled={action.pending} onClick={() => action.run(() => api.call(routes.check, { params }))}>
          Check
        </Button>
      )}
    </>
  );
  return (
    <SettingsPage
      title={name}
      parent={parent}
      intro={`${peerState(peer)}. Its key begins ${shortKey(key)}.`}
      action={state !== "asking" && buttons}
    >
      <Failure error={action.error} />
      {state === "ended" ? (
        <Callout tone="warning" text="Its owner declined or revoked the pairing. Pair again with a new code." />
      ) : (
        error && <Callout tone="warning" text={error} />
      )}
      {state === "asked" && self && (
        <Callout text={`On ${name}, approve ${self.name}, whose key begins ${shortKey(self.key)}.`} />
      )}
      {state === "paired" && addresses[0] && <Offer peer={peer} />}
      {state === "asking" ? <Approval peer={peer} /> : state !== "ended" && <Settings peer={peer} />}
    </SettingsPage>
  );
}
