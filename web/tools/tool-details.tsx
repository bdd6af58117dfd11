import type { ReactNode } from "react";
import type { ToolCallPart } from "../../contracts/model-port.ts";
import { reveal } from "../../contracts/reveal.ts";
import type { ToolMessage } from "../../contracts/sessions.ts";
import { Diff } from "../files/diff.tsx";
import { FileList } from "../files/file-list.tsx";
import { UndoButton } from "../files/undo-button.tsx";
import { JobStatus } from "../jobs/jobs.tsx";
import { Sources } from "../knowledge/sources.tsx";
import { languageOf } from "../markdown/code.tsx";
import { CodeBlock } from "../markdown/code-block.tsx";
import { Recollections } from "../memory/recollections.tsx";
import { useChat } from "../sessions/chat-scope.tsx";
import { ForkButton } from "../transcript/message-actions.tsx";
import { TodoList } from "../workflow/todos.tsx";
import { Output, OutputLink } from "./output.tsx";
import { commandOf } from "./wording.ts";

interface ToolDetailsProps {
  tool: string;
  call: ToolCallPart;
  given: Record<string, unknown>;
  result: ToolMessage | undefined;
  /** Present while it runs. */
  output: string | undefined;
}

/** What a tool's row opens into. */
export function ToolDetails(props: ToolDetailsProps): ReactNode {
  const { result } = props;
  const change = useChat().changes.find(({ id }) => id === result?.id);
  const job = result?.view?.kind === "command" && result.view.job_id;
  return (
    <>
      <Content {...props} />
      {result && (
        <div className="row wrap tool-actions">
          <ForkButton message={result} />
          {job && <JobStatus id={job} />}
          {result.output_id && <OutputLink id={result.output_id} />}
          {change && <UndoButton scope="change" changes={[change]} />}
        </div>
      )}
    </>
  );
}

function Content({ tool, call, given, result, output }: ToolDetailsProps): ReactNode {
  const view = result?.view;
  if (view?.kind === "diff") return <Diff text={view.diff} />;
  if (view?.kind === "todos") return <TodoList items={view.items} />;
  if (view?.kind === "recalled") return <Recollections items={view.items} />;
  if (view?.kind === "sources") return <Sources items={view.items} />;
  if (result?.outcome === "succeeded") {
    const path = String(given.path);
    if (tool === "file_read") return <CodeBlock label={reveal(path)} language={languageOf(path)} text={result.text} />;
    if (tool === "git_diff") return <Diff text={result.text} />;
  }
  const command = commandOf(tool, given);
  return (
    <>
      {command ? (
        <CodeBlock label="Command" language="bash" text={reveal(command)} />
      ) : (
        <CodeBlock label="Arguments" language="json" text={call.arguments} />
      )}
      {(result || output) && <Output text={result?.text ?? output ?? ""} live={!result} />}
      {view?.kind === "command" && view.changes.length > 0 && <FileList files={view.changes} />}
    </>
  );
}
