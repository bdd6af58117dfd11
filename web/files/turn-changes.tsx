import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import type { Change } from "../../contracts/files.ts";
import { plural } from "../../contracts/plural.ts";
import { reveal } from "../../contracts/reveal.ts";
import { Button } from "../design/button.tsx";
import { showPanel } from "../panel/state.ts";
import { useChat } from "../sessions/chat-scope.tsx";
import { UndoButton } from "./undo-button.tsx";

/** What one turn did to files, under its last answer. */
export function TurnChanges({ changes }: { changes: Change[] }): ReactNode {
  const { id } = useChat();
  const paths = new Set(changes.flatMap(({ files }) => files.map(({ path }) => path)));
  const unlisted = changes.reduce((sum, { files, total_files }) => sum + total_files - files.length, 0);
  return (
    <section className="panel turn-changes" aria-label="Changes">
      <Button variant="quiet" onClick={() => showPanel(id, { tab: "changes", turn: changes[0]?.turn_id })}>
        <FileDiff />
        {plural(paths.size + unlisted, "file")} changed
        <span className="truncate">{reveal([...paths].slice(0, 8).join(", "))}</span>
      </Button>
      <UndoButton scope="turn" changes={changes} />
    </section>
  );
}
