import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { type Change, type ChangeChoice, fileRoutes, type Undo } from "../../contracts/files.ts";
import { plural } from "../../contracts/plural.ts";
import { Button } from "../design/button.tsx";
import { Callout } from "../design/callout.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { api } from "../server/api.ts";
import { useChat } from "../sessions/chat-scope.tsx";
import { FileList } from "./file-list.tsx";

interface UndoButtonProps {
  scope: "change" | "turn";
  changes: Change[];
  /** For where it is not plain what is undone. */
  label?: string;
}

/** Takes back one change, or all of one turn's. It says what will stay, before and after. */
export function UndoButton({ scope, changes, label }: UndoButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const [outcome, setOutcome] = useState<Undo>();
  const left = changes.filter(({ state }) => state !== "undone");
  const choice = scope === "turn" ? { turn_id: changes[0]?.turn_id } : { change_id: changes[0]?.id };
  return (
    <>
      {left.length === 0 ? (
        <span className="undo-state">Undone</span>
      ) : left.some(({ state }) => state === "expired") ? (
        <span className="undo-state" title="Roost no longer has the copies to undo this">
          Too old
        </span>
      ) : (
        <Button variant="quiet" aria-label={label ?? `Undo this ${scope}`} onClick={() => setAsking(true)}>
          <Undo2 /> {label ?? "Undo"}
        </Button>
      )}
      {outcome && <Callout text={describe(outcome)} />}
      {asking && <UndoDialog scope={scope} choice={choice} onUndone={setOutcome} onClose={() => setAsking(false)} />}
    </>
  );
}

function describe({ total_restored, cannot_undo, removed_to }: Undo): string {
  return [
    `Took back the changes to ${plural(total_restored, "file")}.`,
    removed_to && `Files that a command made were moved to \`${removed_to}\`.`,
    cannot_undo.length > 0 && `Not taken back: ${cannot_undo.join(" ")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface UndoDialogProps {
  scope: string;
  choice: ChangeChoice;
  onUndone(undo: Undo): void;
  onClose(): void;
}

function UndoDialog({ scope, choice, onUndone, onClose }: UndoDialogProps): ReactNode {
  const { id, delegated } = useChat();
  const params = { id };
  // A command that changed no file is not among the chat's changes, and may still have done what cannot be undone.
  const { data = [] } = useSWR(
    ["undo", params, choice],
    async () => (await api.call(fileRoutes.changes, { params, query: { ...choice, limit: 1000 } })).data,
  );
  const left = data.filter(({ state }) => state !== "undone").reverse();
  const lasting = [...new Set(left.flatMap(({ cannot_undo }) => cannot_undo))];
  if (delegated && scope === "turn") lasting.push("What a subagent changed, which is undone in its own chat.");
  return (
    <FormDialog
      title={`Undo this ${scope}?`}
      description="These files go back to how they were. If one has changed since, nothing is undone."
      confirm="Undo"
      onSubmit={async () => onUndone(await api.call(fileRoutes.undo, { params, body: choice }))}
      onClose={onClose}
    >
      <FileList files={left.flatMap(({ files }) => files)} />
      {lasting.length > 0 && <Callout text={`Undo does not take back: ${lasting.join(" ")}`} />}
    </FormDialog>
  );
}
