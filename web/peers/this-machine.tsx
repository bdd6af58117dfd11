import { type ReactNode, useState } from "react";
import { type Pairing, peerRoutes as routes, shortKey } from "../../contracts/peers.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { CommandLine } from "../design/command-line.tsx";
import { Dialog } from "../design/dialog.tsx";
import { TextField } from "../design/fields.tsx";
import { QrCode } from "../design/qr-code.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { EditForm } from "../shell/edit-form.tsx";
import { Section } from "../shell/settings-page.tsx";

export function ThisMachine({ self: { name, key, listen, listening } }: { self: Pairing }): ReactNode {
  const [code, setCode] = useState<string>();
  const action = useAction();
  const invite = (): unknown => action.run(async () => setCode((await api.call(routes.code, {})).code));
  const save = (change: { name?: string; listen?: string }): Promise<unknown> =>
    api.call(routes.configure, {
      body: { name: change.name, listen: change.listen?.split(/[\s,;]+/).filter(Boolean) },
    });
  return (
    <Section title="This machine" intro={`Its key begins ${shortKey(key)}.`}>
      <EditForm stored={{ id: "pairing", name, listen: listen.join(", ") }} onSave={save}>
        {(fields, edit) => (
          <div className="card">
            <div className="stack">
              <TextField
                label="Name"
                required
                value={fields.name}
                onChange={({ target }) => edit({ name: target.value })}
              />
              <TextField
                label="Listen for peers on"
                hint="This machine's own addresses, such as a tailnet's. Leave it empty if it only calls others."
                placeholder="100.64.0.3"
                spellCheck={false}
                value={fields.listen}
                onChange={({ target }) => edit({ listen: target.value })}
              />
              {listening.map(
                ({ address, error }) => error && <Callout key={address} tone="warning" text={`${address}: ${error}`} />,
              )}
              <Failure error={action.error} />
              <div className="row">
                <Button disabled={listening.every(({ error }) => error)} onClick={invite}>
                  Show a pairing code
                </Button>
              </div>
            </div>
          </div>
        )}
      </EditForm>
      {code && (
        <Dialog
          title="Pairing code"
          description="Enter it on the other machine within ten minutes. It works once, and you then approve that machine here."
          onClose={() => setCode(undefined)}
        >
          <QrCode text={code} label="The pairing code as a QR code" />
          <CommandLine text={code} label="Copy the code" />
          <div className="row">
            <span className="grow" />
            <Button onClick={() => setCode(undefined)}>Done</Button>
          </div>
        </Dialog>
      )}
    </Section>
  );
}
