import { lazy, type ReactNode, Suspense } from "react";
import type { SessionView } from "../../contracts/sessions.ts";
import { ChatComposer } from "../composer/chat-composer.tsx";
import { RunningJobs } from "../jobs/jobs.tsx";
import { Panel } from "../panel/panel.tsx";
import { useSettings } from "../server/queries.ts";
import { Terminals } from "../terminals/terminals.tsx";
import { Conversation } from "../transcript/conversation.tsx";
import { SubagentFooter } from "../transcript/subagent-footer.tsx";
import { GoalStatus } from "../workflow/goal.tsx";
import { TodoProgress } from "../workflow/todos.tsx";
import type { LoadEarlier } from "./use-session.ts";

const AnswerReader = lazy(() => import("../voice/answer-reader.tsx"));
const HiddenDetails = lazy(() => import("../privacy/hidden-details.tsx"));

export function Chat({ view, loadEarlier }: { view: SessionView; loadEarlier: LoadEarlier }): ReactNode {
  // A question waits for a message, with no turn to stop or to steer.
  const busy = view.state !== "idle" && !view.question;
  const filtering = useSettings().data?.privacy.enabled;
  return (
    <div className="chat-body">
      <div className="chat-main">
        <Conversation view={view} loadEarlier={loadEarlier} />
        <div className="column chat-footer">
          <div className="chat-tray">
            <GoalStatus goal={view.goal} />
            <TodoProgress items={view.todos} busy={busy} />
            <RunningJobs />
            {filtering && (
              <Suspense>
                <HiddenDetails view={view} />
              </Suspense>
            )}
          </div>
          {view.parent_id ? (
            <SubagentFooter id={view.id} parent={view.parent_id} busy={busy} />
          ) : (
            <ChatComposer view={view} />
          )}
        </div>
      </div>
      <Suspense>
        <AnswerReader view={view} />
      </Suspense>
      <Panel view={view} />
      <Terminals key={view.id} />
    </div>
  );
}
