import type { ComponentProps, ReactNode, SubmitEvent } from "react";
import { useAction } from "../server/use-action.ts";
import { Button } from "./button.tsx";
import { Failure } from "./callout.tsx";
import { TextField, textOf } from "./fields.tsx";

type LineFormProps = Omit<ComponentProps<typeof TextField>, "onSubmit"> & {
  confirm: string;
  onSubmit(value: string): Promise<unknown>;
};

/** One field and its button. It goes back to its default value once the server has taken the new one. */
export function LineForm({ confirm, onSubmit, ...field }: LineFormProps): ReactNode {
  const action = useAction();

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    if (await action.run(() => onSubmit(textOf(new FormData(form), "value")))) form.reset();
  }

  return (
    <form className="stack" onSubmit={submit}>
      <div className="fields">
        <TextField name="value" {...field} />
        <Button type="submit" disabled={action.pending}>
          {confirm}
        </Button>
      </div>
      <Failure error={action.error} />
    </form>
  );
}
