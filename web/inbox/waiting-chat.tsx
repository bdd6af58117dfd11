import type { ReactNode } from "react";
import { Link } from "wouter";
import type { WaitingChat as Waiting } from "../../contracts/inbox.ts";
import { sessionRoutes } from "../../contracts/sessions.ts";
import { isHeld } from "../../contracts/tasks.ts";
import { useAgents } from "../agents/queries.ts";
import { ApprovalCard } from "../approvals/approval-card.tsx";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { LineForm } from "../design/line-form.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { titleOf } from "../sessions/session-label.tsx";
import { HeldLink } from "../tasks/held-link.tsx";
import { QuestionCard } from "../workflow/question-card.tsx";
import { When } from "./when.tsx";

export function WaitingChat({ session, approvals, question, notice }: Waiting): ReactNode {
  const action = useAction();
  const agent = useAgents().data?.find(({ id }) => id === session.agent_id);
  const params = { id: session.id };
  return (
    <article className="stack inbox-chat" aria-label={titleOf(session)}>
      <header className="row">
        <Link className="truncate" href={`/chats/${session.id}`}>
          {titleOf(session)}
        </Link>
        <small className="grow truncate">{agent?.name}</small>
        <When at={session.updated_at} />
      </header>
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} chat={session} />
      ))}
      {question && (
        <div className="panel" data-asks>
          <p dir="auto">{question.question}</p>
          <QuestionCard chat={session.id} {...question} />
          <LineForm
            label="Your answer"
            confirm="Send"
            required
            onSubmit={(text) => api.call(sessionRoutes.submit, { params, body: { text } })}
          />
        </div>
      )}
      {notice && !approvals[0] && !question && (
        <Callout text={notice}>
          {isHeld(notice) ? (
            <HeldLink notice={notice} chat={session.id} />
          ) : (
            <Button
              disabled={action.pending}
              onClick={() => action.run(() => api.call(sessionRoutes.resume, { params }))}
            >
              Resume
            </Button>
          )}
        </Callout>
      )}
      <Failure error={action.error} />
    </article>
  );
}
