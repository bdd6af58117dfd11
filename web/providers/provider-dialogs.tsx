import type { ReactNode } from "react";
import { RoostError } from "../../contracts/errors.ts";
import {
  type Protocol,
  type Provider,
  type ProviderCheck,
  providerRoutes as routes,
  type Vendor,
} from "../../contracts/providers.ts";
import { numberOf, SelectField, TextField, textOf } from "../design/fields.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { api } from "../server/api.ts";
import { protocolNames } from "./protocol-names.ts";

interface AddProps {
  /** Absent for any other compatible server. */
  vendor: Vendor | undefined;
  taken: string[];
  onChecked(id: string, check: ProviderCheck): void;
  onClose(): void;
}

export function AddProviderDialog({ vendor, taken, onChecked, onClose }: AddProps): ReactNode {
  let name = vendor?.id;
  for (let count = 2; name && taken.includes(name); count++) name = `${vendor?.id}-${count}`;

  async function add(form: FormData): Promise<void> {
    const { id } = await api.call(routes.create, {
      body: {
        id: textOf(form, "id"),
        vendor: vendor?.id,
        base_url: textOf(form, "base_url"),
        protocol: vendor ? undefined : (textOf(form, "protocol") as Protocol),
        api_key: textOf(form, "api_key"),
      },
    });
    const check = await api.call(routes.check, { params: { id } });
    if (check.key !== "refused") return onChecked(id, check);
    // The dialog stays open for another try, so nothing may be left of this one.
    await api.call(routes.remove, { params: { id } });
    throw new RoostError("invalid_request", check.message);
  }

  const keyHint = vendor?.key_url && (
    <a href={vendor.key_url} target="_blank" rel="noreferrer">
      Get a key from {vendor.name}
    </a>
  );
  return (
    <FormDialog
      title={vendor ? `Add ${vendor.name}` : "Add a server"}
      description="The key is kept in this machine's secret store, and is sent only to this address."
      confirm="Add and check"
      onSubmit={(_, form) => add(form)}
      onClose={onClose}
    >
      {keyHint && <TextField label="API key" name="api_key" type="password" required hint={keyHint} />}
      <TextField label="Name" name="id" required defaultValue={name} hint="Its models are called name/model." />
      <AddressField defaultValue={vendor?.base_url} />
      {!vendor && <SelectField label="Protocol" name="protocol" choices={protocolNames} />}
      {!keyHint && <TextField label="API key" name="api_key" type="password" placeholder="None" />}
    </FormDialog>
  );
}

interface EditProps {
  provider: Provider;
  onSaved(): void;
  onClose(): void;
}

export function EditProviderDialog({ provider, onSaved, onClose }: EditProps): ReactNode {
  async function save(form: FormData): Promise<void> {
    await api.call(routes.change, {
      params: { id: provider.id },
      body: {
        base_url: textOf(form, "base_url"),
        protocol: textOf(form, "protocol") as Protocol,
        api_key: textOf(form, "api_key") || undefined,
        ...Object.fromEntries(Object.keys(limits).map((name) => [name, numberOf(form, name)])),
      },
    });
    onSaved();
  }

  return (
    <FormDialog
      title={`Edit ${provider.id}`}
      description="A move to another host needs the key again."
      confirm="Save"
      onSubmit={(_, form) => save(form)}
      onClose={onClose}
    >
      <TextField label="API key" name="api_key" type="password" placeholder={provider.has_key ? "Unchanged" : "None"} />
      <AddressField defaultValue={provider.base_url} />
      <SelectField label="Protocol" name="protocol" choices={protocolNames} defaultValue={provider.protocol} />
      <div className="fields">
        {Object.entries(limits).map(([name, field]) => (
          <TextField
            key={name}
            name={name}
            type="number"
            required
            defaultValue={provider[name as "max_retries"]}
            {...field}
          />
        ))}
      </div>
    </FormDialog>
  );
}

const seconds = { min: 0.1, max: 3600, step: "any" };
const limits = {
  first_byte_seconds: { label: "First byte (s)", ...seconds },
  idle_seconds: { label: "Stall (s)", ...seconds },
  max_retries: { label: "Retries", min: 0, max: 10 },
};

function AddressField({ defaultValue }: { defaultValue: string | undefined }): ReactNode {
  const example = "http://127.0.0.1:8080/v1";
  return (
    <TextField label="Base URL" name="base_url" type="url" required placeholder={example} defaultValue={defaultValue} />
  );
}
