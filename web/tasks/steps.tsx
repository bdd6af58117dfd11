import { Circle, CircleCheck, CircleDot, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { reveal } from "../../contracts/reveal.ts";
import type { Task, TaskStep } from "../../contracts/tasks.ts";
import { Callout } from "../design/callout.tsx";
import { CopyButton } from "../design/copy-button.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { useSession } from "../sessions/use-session.ts";

const marks = {
  pending: <Circle role="img" aria-label="To do" />,
  running: <CircleDot role="img" aria-label="Under way" />,
  passed: <CircleCheck role="img" aria-label="Passed" />,
  failed: <CircleX role="img" aria-label="Failed" />,
};

/** What the agent is doing this moment. */
export function Now({ chat }: { chat: string }): ReactNode {
  const { view } = useSession(chat);
  if (!view) return null;
  if (view.goal?.state === "checking") return <p className="muted">Checking the work…</p>;
  if (view.draft?.text) return <Markdown text={view.draft.text} streaming />;
  const calls = view.messages.findLast((message) => message.role === "assistant")?.parts ?? [];
  const call = calls.find((part) => part.type === "tool_call" && part.id === view.running[0]?.call_id);
  return (
    <p className="muted truncate">
      {view.notice ??
        (call?.type === "tool_call" ? `${call.name} ${reveal(call.arguments.slice(0, 200))}` : "Thinking…")}
    </p>
  );
}

function StepRow({ step, number, chat }: { step: TaskStep; number: number; chat: string | null }): ReactNode {
  const { title, instructions, criteria, command, status, failures, result, verdict } = step;
  return (
    <li className="task-step" data-status={status}>
      {marks[status]}
      <div className="stack grow">
        <strong dir="auto">
          {number}. {title}
        </strong>
        {status !== "passed" && (
          <p className="task-goal" dir="auto">
            {instructions}
          </p>
        )}
        <small dir="auto">Done when: {criteria}</small>
        {step.coder && <small>Done by {step.coder}, in an isolated run</small>}
        {command && (
          <small>
            And this succeeds: <code>{reveal(command)}</code>
          </small>
        )}
        {failures.map((why, at) => (
          <Callout key={at} tone="warning" text={`Attempt ${at + 1} failed. ${why}`} />
        ))}
        {status === "running" && chat && <Now chat={chat} />}
        {status === "passed" && (
          <details className="disclosure">
            <summary>Its report</summary>
            <Markdown text={result ?? ""} streaming={false} />
            <div className="row">
              <small className="grow">The check said: {verdict}</small>
              <CopyButton text={result ?? ""} label="Copy report" />
            </div>
          </details>
        )}
      </div>
    </li>
  );
}

export function Steps({ task: { status, session_id }, steps }: { task: Task; steps: TaskStep[] }): ReactNode {
  return (
    <ol className="card">
      {steps.map((step, at) => (
        <StepRow key={at} step={step} number={at + 1} chat={status === "running" ? session_id : null} />
      ))}
    </ol>
  );
}
