import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { plural } from "../../contracts/plural.ts";
import { type Pool, poolRoutes as routes } from "../../contracts/pools.ts";
import { Button } from "../design/button.tsx";
import { Failure, ServerText } from "../design/callout.tsx";
import { QueryState } from "../design/query-state.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { DeleteButton } from "../shell/item-buttons.tsx";
import { Section, SettingsPage } from "../shell/settings-page.tsx";
import { PoolDialog } from "./pool-dialog.tsx";

function PoolCard({ pool: { name, model, health }, onEdit }: { pool: Pool; onEdit(): void }): ReactNode {
  const action = useAction();
  const params = { name };
  return (
    <Section title={model}>
      <Failure error={action.error} />
      <div className="card">
        {health.map(({ model, error, chats }) => (
          <div key={model} className="row">
            <div className="grow">
              <div className="truncate">{model}</div>
              <small>{error ? <ServerText text={error} /> : `${plural(chats, "chat")} in the last hour`}</small>
            </div>
            <span className="badge">{error ? "Passed over" : "Well"}</span>
          </div>
        ))}
        <div className="row">
          <span className="grow" />
          <DeleteButton
            noun="pool"
            list="/pools"
            description={`Chats and agents that name ${model} will need another model.`}
            remove={() => api.call(routes.remove, { params })}
          />
          <Button onClick={onEdit}>Edit</Button>
          <Button disabled={action.pending} onClick={() => action.run(() => api.call(routes.check, { params }))}>
            Check now
          </Button>
        </div>
      </div>
    </Section>
  );
}

export default function PoolsPage(): ReactNode {
  const query = useSWR(["pools"], async () => (await api.call(routes.list, {})).data);
  const [editing, setEditing] = useState<{ pool?: Pool }>();
  return (
    <SettingsPage
      title="Pools"
      intro="One model name over several machines. A chat stays where its cache is warm, and moves when that machine fails."
      action={
        <Button variant="primary" onClick={() => setEditing({})}>
          New pool
        </Button>
      }
    >
      <QueryState
        query={query}
        empty="No pools yet. Pair a peer or add a provider that has the same model, and pool them."
      />
      {query.data?.map((pool) => (
        <PoolCard key={pool.name} pool={pool} onEdit={() => setEditing({ pool })} />
      ))}
      {editing && <PoolDialog pool={editing.pool} onClose={() => setEditing(undefined)} />}
    </SettingsPage>
  );
}
