import { Clock } from "lucide-react";
import { memo, type ReactNode, useMemo } from "react";
import { type SessionView, sessionRoutes, type UserMessage } from "../../contracts/sessions.ts";
import { Bird } from "../design/bird.tsx";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { useSetup } from "../server/queries.ts";
import { useAction } from "../server/use-action.ts";
import { Answer } from "./answer.tsx";
import { toEntries } from "./entries.ts";

export function Transcript({ view }: { view: SessionView }): ReactNode {
  const { messages, draft, state } = view;
  const [settled, queued] = useMemo(() => {
    const isQueued = (message: (typeof messages)[number]): message is UserMessage =>
      message.role === "user" && message.queued;
    return [toEntries(messages.filter((message) => !isQueued(message))), messages.filter(isQueued)];
  }, [messages]);

  // Rows are keyed by place, so that a draft becomes its finished answer without losing a selection or an open fold.
  const rows = useMemo(
    () =>
      settled.map((entry, place) =>
        "results" in entry ? (
          <Answer key={place} parts={entry.message.parts} finished={entry} />
        ) : (
          <Question key={entry.message.id} message={entry.message} />
        ),
      ),
    [settled],
  );
  const draftRow = draft && (draft.text || draft.reasoning) && (
    <Answer
      key={rows.length}
      parts={[
        ...(draft.reasoning ? [{ type: "reasoning" as const, text: draft.reasoning }] : []),
        ...(draft.text ? [{ type: "text" as const, text: draft.text }] : []),
      ]}
    />
  );

  return (
    <>
      {draftRow ? [...rows, draftRow] : rows}
      <Interruption view={view} />
      <div role="status" className="working">
        {state === "running" && <Bird size={26} busy />}
        <span className="visually-hidden">{state === "running" ? "Roost is answering" : "Roost is ready"}</span>
      </div>
      {queued.map((message) => (
        <Question key={message.id} message={message} />
      ))}
    </>
  );
}

const Question = memo(function Question({ message }: { message: UserMessage }): ReactNode {
  return (
    <article className="question" aria-label="You" data-queued={message.queued}>
      <p dir="auto">{message.text}</p>
      {message.queued && (
        <small className="row">
          <Clock /> Queued
        </small>
      )}
    </article>
  );
});

function Interruption({ view: { id, state, model, notice, error } }: { view: SessionView }): ReactNode {
  const action = useAction();
  // The first-run card says the same as the notice would, with live progress.
  const awaitsFirstModel = useSetup().data?.first_run === "fetching" && model === null && state === "running";
  const resume = (label: string): ReactNode => (
    <Button
      disabled={action.pending}
      onClick={() => action.run(() => api.call(sessionRoutes.resume, { params: { id } }))}
    >
      {label}
    </Button>
  );
  return (
    <>
      {notice && !awaitsFirstModel && <Callout text={notice}>{state === "waiting" && resume("Resume")}</Callout>}
      {error && (
        <Callout tone="error" text={error.message}>
          {resume("Try again")}
        </Callout>
      )}
      {(notice || error) && <Failure error={action.error} />}
    </>
  );
}
