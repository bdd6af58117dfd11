import { type ReactNode, useState } from "react";
import { importRemark } from "../../client/mcp-wording.ts";
import { type ImportedServer, mcpRoutes } from "../../contracts/mcp.ts";
import { plural } from "../../contracts/plural.ts";
import { reveal } from "../../contracts/reveal.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { Dialog } from "../design/dialog.tsx";
import { TextArea, Toggle } from "../design/fields.tsx";
import { FileButton } from "../design/file-button.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import "./mcp.css";

/** Nothing starts until the owner has seen what would. */
export function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState("");
  const [found, setFound] = useState<ImportedServer[]>();
  const [skipped, setSkipped] = useState<string[]>([]);
  const action = useAction();
  const only = found?.filter(({ name, problem }) => !problem && !skipped.includes(name)).map(({ name }) => name) ?? [];

  const preview = (contents: string): Promise<boolean> =>
    action.run(async () =>
      setFound((await api.call(mcpRoutes.import, { body: { text: contents, preview: true } })).data),
    );

  async function add(): Promise<void> {
    const { data } = await api.call(mcpRoutes.import, { body: { text, only } });
    if (data.some(({ problem }) => problem)) setFound(data.filter(({ problem }) => problem));
    else onClose();
  }

  async function choose(file: File): Promise<void> {
    const contents = await file.text();
    setText(contents);
    await preview(contents);
  }

  return (
    <Dialog
      title="Import MCP servers"
      description={
        found
          ? "A command will run on this machine with all of your rights."
          : "Paste the mcpServers JSON of Claude, Cursor, VS Code or a server's own page."
      }
      onClose={onClose}
    >
      {found ? (
        found.map((entry) => (
          <div key={entry.name} className="mcp-offer">
            <Toggle
              label={entry.name}
              disabled={entry.problem !== null}
              checked={only.includes(entry.name)}
              onChange={({ target }) =>
                setSkipped(target.checked ? skipped.filter((name) => name !== entry.name) : [...skipped, entry.name])
              }
            />
            <small className="mcp-code">{reveal(entry.runs)}</small>
            <small>{importRemark(entry)}</small>
          </div>
        ))
      ) : (
        <div className="mcp-fields">
          <TextArea
            label="JSON"
            rows={10}
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
      )}
      <Failure error={action.error} />
      <div className="dialog-actions">
        {found ? (
          <Button onClick={() => setFound(undefined)}>Back</Button>
        ) : (
          <FileButton disabled={action.pending} onChoose={choose}>
            Choose a file
          </FileButton>
        )}
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          disabled={action.pending || !(found ? only[0] : text.trim())}
          onClick={() => (found ? action.run(add) : preview(text))}
        >
          {found ? `Add ${plural(only.length, "server")}` : "Preview"}
        </Button>
      </div>
    </Dialog>
  );
}
