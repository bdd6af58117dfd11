import type { ReactNode, SubmitEvent } from "react";
import { localModelRoutes } from "../../contracts/local-models.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";

interface SourceFormProps {
  text: string;
  onChange(text: string): void;
  onSearch(words: string): void;
}

/** One box for both: words are searched for, a repository can be looked into or added, and a URL or path is added. */
export function SourceForm({ text, onChange, onSearch }: SourceFormProps): ReactNode {
  const action = useAction();
  const source = text.trim();
  // A path or a signed URL must never reach the hub as a search.
  const searchable = !source.includes("/") || /^\w[\w.-]*\/\w[\w.-]*$/.test(source);

  async function add(): Promise<void> {
    if (await action.run(() => api.call(localModelRoutes.pull, { body: { source } }))) onChange("");
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (searchable) onSearch(source);
    else void add();
  }

  return (
    <form className="stack" onSubmit={submit}>
      <div className="row source-form">
        <input
          className="input"
          aria-label="Model source"
          placeholder="Search Hugging Face, or paste org/repo, a URL or a path"
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
        {searchable && source.includes("/") && (
          <Button disabled={action.pending} onClick={add}>
            Add model
          </Button>
        )}
        <Button type="submit" variant="primary" disabled={source === "" || action.pending}>
          {searchable ? "Search" : "Add model"}
        </Button>
      </div>
      <Failure error={action.error} />
    </form>
  );
}
