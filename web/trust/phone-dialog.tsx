import { type ReactNode, useEffect, useState } from "react";
import {
  type Device,
  type DeviceCode,
  deviceLimits,
  isEncrypted,
  plainHttpWarning,
  deviceRoutes as routes,
} from "../../contracts/devices.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { CopyButton } from "../design/copy-button.tsx";
import { Dialog } from "../design/dialog.tsx";
import { SelectField, TextField } from "../design/fields.tsx";
import { QrCode } from "../design/qr-code.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";

interface Props {
  origins: string[];
  signedIn: Device[];
  onClose(): void;
}

export function PhoneDialog({ origins, signedIn, onClose }: Props): ReactNode {
  const [name, setName] = useState("Phone");
  const [origin, setOrigin] = useState(origins[0] ?? "");
  const [code, setCode] = useState<DeviceCode>();
  const action = useAction();
  const used = signedIn.some(({ id }) => id === code?.id);
  useEffect(() => {
    if (used) return onClose();
    const timer = code && setTimeout(() => setCode(undefined), deviceLimits.codeMinutes * 60_000);
    return () => clearTimeout(timer);
  }, [code, used, onClose]);

  const show = (): unknown => action.run(async () => setCode(await api.call(routes.code, { body: { name, origin } })));
  function cancel(): void {
    // It lapses by itself if this fails.
    if (code) api.call(routes.signOut, { params: { id: code.id } }).catch(() => {});
    onClose();
  }

  return (
    <Dialog
      title="Sign in a phone"
      description={`Scan the code with its camera. It works once, within ${deviceLimits.codeMinutes} minutes, and whoever opens it is signed in as you.`}
      onClose={cancel}
    >
      {code ? (
        <QrCode text={code.url} label="The sign-in link as a QR code" />
      ) : (
        <>
          <TextField label="Name" value={name} maxLength={80} onChange={({ target }) => setName(target.value)} />
          <SelectField
            label="It reaches Roost at"
            choices={Object.fromEntries(origins.map((one) => [one, one]))}
            value={origin}
            onChange={({ target }) => setOrigin(target.value)}
          />
        </>
      )}
      {!isEncrypted(origin) && <Callout tone="warning" text={plainHttpWarning} />}
      <Failure error={action.error} />
      <div className="row">
        {code && <CopyButton text={code.url} label="Copy the link" />}
        <span className="grow" />
        <Button onClick={cancel}>Cancel</Button>
        {!code && (
          <Button variant="primary" disabled={action.pending || !name.trim()} onClick={show}>
            Show the code
          </Button>
        )}
      </div>
    </Dialog>
  );
}
