import { type ReactNode, useState } from "react";
import { z } from "zod";
import { atRest, type TaskStatus, underWay } from "../../contracts/tasks.ts";
import { useStored } from "../browser/use-stored.ts";
import { Button } from "../design/button.tsx";
import { firstClick } from "../design/first-click.ts";
import { FormDialog } from "../design/form-dialog.tsx";
import type { Action } from "../server/use-action.ts";

interface PlanControlsProps {
  noun: "task" | "team";
  of: { id: string; status: TaskStatus };
  /** What cancelling it does. */
  ending: string;
  action: Action;
  ask(what: "pause" | "resume" | "cancel"): Promise<unknown>;
}

/** Pausing, resuming and cancelling, for a task or a team. */
export function PlanControls({ noun, of: { id, status }, ending, action, ask }: PlanControlsProps): ReactNode {
  const [cancelling, setCancelling] = useState(false);
  const [unsaved] = useStored(`edit.${id}`, z.unknown(), null);
  const [going, resting] = [underWay.includes(status), atRest.includes(status)];
  return (
    <>
      {(going || resting) && <Button onClick={() => setCancelling(true)}>Cancel {noun}</Button>}
      {going && <Button onClick={firstClick(() => action.run(() => ask("pause")))}>Pause</Button>}
      {resting && (
        <Button
          variant="primary"
          // It would run what is stored, and not what is on the page.
          disabled={unsaved !== null}
          title={unsaved === null ? undefined : "Save or discard your changes first"}
          onClick={firstClick(() => action.run(() => ask("resume")))}
        >
          {status === "planned" ? "Start" : status === "failed" ? "Try again" : "Resume"}
        </Button>
      )}
      {cancelling && (
        <FormDialog
          title={`Cancel this ${noun}?`}
          description={ending}
          confirm="End it"
          destructive
          onSubmit={() => ask("cancel")}
          onClose={() => setCancelling(false)}
        />
      )}
    </>
  );
}
