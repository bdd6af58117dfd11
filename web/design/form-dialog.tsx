import { Dialog } from "radix-ui";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { useAction } from "../server/use-action.ts";
import { Button } from "./button.tsx";
import { Failure } from "./callout.tsx";

interface FormDialogProps {
  title: string;
  description: string;
  /** One line of text to ask for. Without it the dialog only asks for confirmation. */
  field?: { label: string; value: string; placeholder?: string; required?: boolean; maxLength: number };
  /** Named fields, for a dialog that asks for more than one line. */
  children?: ReactNode;
  confirm: string;
  destructive?: boolean;
  onSubmit(value: string, form: FormData): Promise<unknown>;
  onClose(): void;
}

/** Asks one thing, and stays open with the server's reason if it is refused. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, description, field, children, confirm, destructive, onSubmit, onClose } = props;
  const [value, setValue] = useState(field?.value ?? "");
  const [opener] = useState(findOpener);
  const action = useAction();

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    // React passes events up through portals, to any form that opened this one.
    event.stopPropagation();
    const form = new FormData(event.currentTarget);
    if (await action.run(() => onSubmit(value.trim(), form))) onClose();
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className="dialog" onCloseAutoFocus={() => opener?.focus()}>
          <form className="stack" onSubmit={submit}>
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="muted">{description}</Dialog.Description>
            {field && (
              <input
                className="input"
                aria-label={field.label}
                placeholder={field.placeholder}
                required={field.required}
                maxLength={field.maxLength}
                spellCheck={false}
                value={value}
                onChange={(event) => setValue(event.target.value)}
              />
            )}
            {children}
            <Failure error={action.error} />
            <div className="dialog-actions">
              <Button onClick={onClose}>Cancel</Button>
              <Button type="submit" variant={destructive ? "danger" : "primary"} disabled={action.pending}>
                {confirm}
              </Button>
            </div>
          </form>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** Where focus goes back to. A menu is gone by then, so its button stands in for it. */
function findOpener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButton = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : focused;
}
