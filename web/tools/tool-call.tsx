import { lazy, memo, type ReactNode, Suspense, use } from "react";
import { changedNothing } from "../../client/edits.ts";
import { mcpToolOf } from "../../client/mcp-wording.ts";
import { unwrap } from "../../contracts/calls.ts";
import type { ToolCallPart } from "../../contracts/model-port.ts";
import { plural } from "../../contracts/plural.ts";
import { reveal } from "../../contracts/reveal.ts";
import type { ToolMessage } from "../../contracts/sessions.ts";
import { Callout } from "../design/callout.tsx";
import { Step } from "../design/step.tsx";
import { LineCounts } from "../files/file-list.tsx";
import { Questions } from "../mcp/questions.tsx";
import { LiveCalls, useChat } from "../sessions/chat-scope.tsx";
import { ArtifactCard } from "./artifact-card.tsx";
import { SubagentCard } from "./subagent-card.tsx";
import { ToolDetails } from "./tool-details.tsx";
import { describeCall, problemOf } from "./wording.ts";
import "./tools.css";

const ChartCard = lazy(() => import("../analysis/chart-card.tsx"));
const ResultTable = lazy(() => import("../analysis/result-table.tsx"));

const unknownOutcome =
  "This was cut off before its result was recorded. It may or may not have taken effect, and Roost has not repeated it. Check before you ask for it again.";

export const ToolCall = memo(function ToolCall({
  call,
  result,
}: {
  call: ToolCallPart;
  result: ToolMessage | undefined;
}): ReactNode {
  const live = result ? undefined : use(LiveCalls);
  const { id: chat } = useChat();
  const { name, arguments: input } = unwrap(call);
  const {
    icon,
    verbs: [todo, doing, done],
    subject,
    given,
  } = describeCall(name, input);
  const running = live?.running.find(({ call_id }) => call_id === call.id);
  const view = result?.view;

  const child = view?.kind === "subagent" ? view.session_id : running?.session_id;
  if (child) {
    const asks = live?.approvals.some(({ session_id }) => session_id === child) ?? false;
    return (
      <SubagentCard
        id={child}
        task={subject}
        agent={given.agent}
        operates={name === "computer_use"}
        asks={asks}
        result={result}
      />
    );
  }
  if (view?.kind === "artifact") return <ArtifactCard id={view.id} name={view.name} bytes={view.bytes} />;

  const asks = live?.approvals.some(({ call_id, session_id }) => call_id === call.id && session_id === chat);
  const ran = result?.outcome === "succeeded" || view?.kind === "command";
  const serving = running && mcpToolOf(name) ? running.id : undefined;
  const progress = serving && live?.output[serving]?.trimEnd().split("\n").at(-1);
  const previewed = view?.kind === "diff" && view.dry_run;
  return (
    <>
      <Step
        icon={icon}
        label={previewed ? "Previewed" : ran ? done : running ? doing : todo}
        detail={progress || (view?.kind === "screen" ? reveal(view.step) : subject)}
        note={result ? <ResultNote result={result} /> : !running && (asks ? "Needs approval" : "Waiting")}
        problem={result && problemOf(result)}
        busy={running !== undefined}
      >
        <ToolDetails
          tool={name}
          call={call}
          given={given}
          result={result}
          output={running && (live?.output[running.id] ?? "")}
        />
      </Step>
      {serving && <Questions about={({ effect_id }) => effect_id === serving} />}
      {view?.kind === "table" && (
        <Suspense>
          <ResultTable table={view.table} />
        </Suspense>
      )}
      {view?.kind === "chart" && (
        <Suspense>
          <ChartCard view={view} />
        </Suspense>
      )}
      {view?.kind === "table" && view.saved && <ArtifactCard {...view.saved} />}
      {view?.kind === "screen" && view.frame && <ArtifactCard {...view.frame} />}
      {view?.kind === "files" && view.files.map((file) => <ArtifactCard key={file.id} {...file} />)}
      {result?.outcome === "unknown" && <Callout text={unknownOutcome} />}
    </>
  );
});

function ResultNote({ result }: { result: ToolMessage }): ReactNode {
  const { id, view } = result;
  const change = useChat().changes.find((each) => each.id === id);
  if (change?.state === "undone") return "Undone";
  if (view?.kind === "diff") return <LineCounts file={view.change} />;
  if (changedNothing(result)) return "Nothing changed";
  if (view?.kind === "todos") return `${view.items.filter(({ done }) => done).length}/${view.items.length}`;
  if (view?.kind === "recalled" || view?.kind === "sources") return `${view.items.length} found`;
  if (view?.kind === "command" && view.job_id) return "in the background";
  return change && `${plural(change.total_files, "file")} changed`;
}
