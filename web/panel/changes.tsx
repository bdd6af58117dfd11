import { ChevronRight, FileText } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { noUndoInSandbox } from "../../client/sandbox-wording.ts";
import type { FileDiff } from "../../contracts/files.ts";
import { plural } from "../../contracts/plural.ts";
import { reveal } from "../../contracts/reveal.ts";
import { useSandboxed } from "../agents/queries.ts";
import { IconButton } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { Loading } from "../design/loading.tsx";
import { readDiff } from "../files/diff-lines.ts";
import { LineCounts } from "../files/file-list.tsx";
import { Lines } from "../files/lines.tsx";
import { UndoButton } from "../files/undo-button.tsx";
import { languageOf } from "../markdown/code.tsx";
import { useChat } from "../sessions/chat-scope.tsx";
import type { PromptTitle } from "../transcript/use-prompts.ts";
import { useNetDiff } from "./queries.ts";
import type { Viewed } from "./state.ts";

/** With more files than this, they start folded. */
const mostOpen = 8;

interface ChangesProps {
  turn: string | undefined;
  prompts: PromptTitle[];
  onTurn(turn: string | undefined): void;
  onOpen(file: Viewed): void;
}

export function Changes({ turn, prompts, onTurn, onOpen }: ChangesProps): ReactNode {
  const { changes, agentId } = useChat();
  if (useSandboxed(agentId) && changes.length === 0) return <p className="side-note">{noUndoInSandbox}</p>;
  if (changes.length === 0) {
    return (
      <p className="side-note">No file has changed in this chat. What the agent edits in its folder shows here.</p>
    );
  }
  const turns = Map.groupBy(changes, ({ turn_id }) => turn_id);
  const undoable = turns.get(turn ?? (changes.find(({ state }) => state !== "undone") ?? changes[0])?.turn_id ?? "");
  return (
    <>
      <div className="side-bar wrap">
        <select
          className="input"
          aria-label="Changes of"
          value={turn ?? ""}
          onChange={({ target }) => onTurn(target.value || undefined)}
        >
          <option value="">The whole chat</option>
          {[...turns].map(([id, made]) => {
            const place = prompts.findIndex((prompt) => prompt.id === id);
            return (
              <option key={id} value={id}>
                {place === -1 ? "An earlier turn" : `${place + 1}. ${prompts[place]?.text.slice(0, 60)}`}
                {made.every(({ state }) => state === "undone") && " (undone)"}
              </option>
            );
          })}
        </select>
        {undoable && (
          <UndoButton key={turn} scope="turn" changes={undoable} label={turn ? undefined : "Undo last turn"} />
        )}
      </div>
      <Files key={turn} turn={turn} onOpen={onOpen} />
    </>
  );
}

function Files({ turn, onOpen }: Pick<ChangesProps, "turn" | "onOpen">): ReactNode {
  const { data, error } = useNetDiff({ turn_id: turn });
  if (!data) return error ? <Failure error={error} /> : <Loading />;
  const { data: files, total_files: total } = data;
  if (total === 0)
    return <p className="side-note">Nothing differs. These changes were undone, or cancel each other out.</p>;
  const sum = (field: "added_lines" | "removed_lines"): number =>
    files.reduce((all, file) => all + (file[field] ?? 0), 0);
  const counted = files.length === total && files.every(({ diff }) => diff !== undefined);
  return (
    <div className="side-scroll">
      <p className="side-total">
        {files.length < total && `The first ${files.length} of `}
        {plural(total, "file")}{" "}
        {counted && <LineCounts file={{ added_lines: sum("added_lines"), removed_lines: sum("removed_lines") }} />}
      </p>
      {files.map((file) => (
        <File key={file.path} file={file} turn={turn} startsOpen={total <= mostOpen} onOpen={onOpen} />
      ))}
    </div>
  );
}

type FileProps = Pick<ChangesProps, "turn" | "onOpen"> & { file: FileDiff; startsOpen: boolean };

function File({ file: listed, turn, startsOpen, onOpen }: FileProps): ReactNode {
  const { path, kind } = listed;
  const [open, setOpen] = useState(startsOpen && kind !== "deleted");
  const fetched = useNetDiff(open && listed.diff === undefined && { turn_id: turn, path });
  const file = listed.diff === undefined ? (fetched.data?.data[0] ?? listed) : listed;
  const { diff } = file;
  const lines = useMemo(() => (diff ? readDiff(reveal(diff)).filter((line) => line.kind !== "file") : []), [diff]);
  const name = reveal(path);
  const cut = name.lastIndexOf("/", name.length - 2) + 1;
  return (
    <section className="side-file" aria-label={name} data-source={name}>
      <h2>
        <button type="button" aria-expanded={open} title={name} onClick={() => setOpen(!open)}>
          <ChevronRight />
          <span className="side-path" dir="ltr">
            <span className="truncate muted">{name.slice(0, cut)}</span>
            <span className="truncate">{name.slice(cut)}</span>
          </span>
          {kind !== "changed" && <span className="badge">{kind === "created" ? "New" : "Deleted"}</span>}
          <LineCounts file={file} />
        </button>
        {kind !== "deleted" && !path.endsWith("/") && (
          <IconButton
            icon={FileText}
            label="Whole file"
            onClick={() => onOpen({ kind: "file", id: path, name: path, diff })}
          />
        )}
      </h2>
      {open && <Failure error={fetched.error} />}
      {open && diff === null && (
        <p className="side-note">Roost has no copy to compare: it is too large, or the change too old.</p>
      )}
      {open && diff && lines.length === 0 && <p className="side-note">No line differs.</p>}
      {open && lines.length > 0 && (
        <Lines className="lines" aria-label="Diff" data-diff lines={lines} language={languageOf(path)} />
      )}
    </section>
  );
}
