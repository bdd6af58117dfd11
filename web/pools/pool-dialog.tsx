import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Pool, poolPrefix, poolRoutes as routes, usualFirstTokenSeconds } from "../../contracts/pools.ts";
import { IconButton } from "../design/button.tsx";
import { SelectField, TextField } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { api } from "../server/api.ts";
import { useModels } from "../server/queries.ts";

export function PoolDialog({ pool, onClose }: { pool?: Pool; onClose(): void }): ReactNode {
  const [members, setMembers] = useState(pool?.members ?? []);
  const others = (useModels().data ?? []).filter(
    ({ id, owned_by }) => owned_by !== poolPrefix && !members.includes(id),
  );
  function save(name: string, form: FormData): Promise<unknown> {
    const body = { members, first_token_seconds: Number(form.get("seconds")) };
    return pool
      ? api.call(routes.change, { params: pool, body })
      : api.call(routes.create, { body: { name, ...body } });
  }
  return (
    <FormDialog
      title={pool ? `Edit ${pool.model}` : "New pool"}
      description="Add the same model on each machine. Requests then name pool/NAME."
      field={pool ? undefined : { label: "Name", value: "", required: true, maxLength: 64 }}
      confirm="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {members.map((id) => (
        <div key={id} className="row">
          <span className="grow truncate">{id}</span>
          <IconButton icon={X} label={`Remove ${id}`} onClick={() => setMembers(members.filter((one) => one !== id))} />
        </div>
      ))}
      <SelectField
        label="Add a member"
        required={!members[0]}
        choices={{ "": "Choose a model", ...Object.fromEntries(others.map(({ id }) => [id, id])) }}
        value=""
        onChange={({ target }) => setMembers([...members, target.value])}
      />
      <TextField
        label="Seconds to wait for a first token"
        name="seconds"
        type="number"
        min={1}
        max={3600}
        required
        defaultValue={pool?.first_token_seconds ?? usualFirstTokenSeconds}
      />
    </FormDialog>
  );
}
