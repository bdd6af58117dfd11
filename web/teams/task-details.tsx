import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { setbackWords, shortCommit } from "../../client/team-wording.ts";
import { atRest } from "../../contracts/tasks.ts";
import { teamRoutes as routes, type Team, type TeamTask } from "../../contracts/teams.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { FormDialog } from "../design/form-dialog.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { api } from "../server/api.ts";
import { useAction } from "../server/use-action.ts";
import { Now } from "../tasks/steps.tsx";
import { Changes, Check } from "./evidence.tsx";
import { TaskDialog } from "./task-dialog.tsx";

interface TaskProps {
  team: Team;
  task: TeamTask;
}

function Actions({ team, task }: TaskProps): ReactNode {
  // A rejection is of the commit that was shown when its dialog opened.
  const [open, setOpen] = useState<"edit" | "drop" | { reject: string }>();
  const action = useAction();
  const params = { id: team.id, task: task.id };
  const close = (): void => setOpen(undefined);
  const { status, round, evidence } = task;
  const commit = status === "review" || status === "failed" ? evidence.at(-1)?.commit : undefined;
  if (status === "merging" || status === "merged" || status === "dropped") return null;
  return (
    <div className="stack">
      <Failure error={action.error} />
      <div className="row wrap">
        <Button variant="quiet" onClick={() => setOpen("drop")}>
          Drop
        </Button>
        <span className="grow" />
        {round === 0 && atRest.includes(team.status) && <Button onClick={() => setOpen("edit")}>Edit</Button>}
        {commit && (
          <>
            <Button onClick={() => setOpen({ reject: commit })}>Reject</Button>
            <Button
              variant="primary"
              disabled={action.pending}
              onClick={() => action.run(() => api.call(routes.verdict, { params, body: { commit, accept: true } }))}
            >
              Accept {shortCommit(commit)}
            </Button>
          </>
        )}
      </div>
      {open === "edit" && <TaskDialog team={team} task={task} onClose={close} />}
      {open === "drop" && (
        <FormDialog
          title="Drop this task?"
          description="Its worker is stopped, and what it has done is kept on a branch."
          confirm="Drop it"
          destructive
          onSubmit={() => api.call(routes.dropTask, { params })}
          onClose={close}
        />
      )}
      {typeof open === "object" && (
        <FormDialog
          title="Send it back"
          description="Its worker reads your reason, and goes on from there."
          field={{ label: "What should change", value: "", required: true, maxLength: 4000 }}
          confirm="Send it back"
          onSubmit={(reason) =>
            api.call(routes.verdict, { params, body: { commit: open.reject, accept: false, reason } })
          }
          onClose={close}
        />
      )}
    </div>
  );
}

export function TaskDetails({ team, task }: TaskProps): ReactNode {
  const { id, title, instructions, criteria, status, session_id, evidence, setbacks, waits, kept } = task;
  const latest = evidence.at(-1);
  const busy = team.status === "running" && !waits;
  const speaker = status === "working" ? session_id : status === "review" ? team.session_id : null;
  return (
    <section className="card team-task" aria-label="The chosen task">
      <div className="stack">
        <div className="row">
          <strong className="grow" dir="auto">
            {title}
          </strong>
          {session_id && <Link href={`/chats/${session_id}`}>Its worker's chat</Link>}
        </div>
        <p className="task-goal" dir="auto">
          {instructions}
        </p>
        <small dir="auto">Done when: {criteria}</small>
        {setbacks.map(({ round, kind, text }, at) => (
          <Callout key={at} tone="warning" text={`Round ${round}: ${setbackWords[kind]}. ${text.slice(0, 500)}`} />
        ))}
        {kept && <Callout text={`Its work was not merged, and is kept on \`${kept}\`.`} />}
        {busy && speaker && <Now chat={speaker} />}
      </div>
      {latest && (
        <div className="stack">
          <small>Its worker's report of round {latest.round}</small>
          <Markdown text={latest.report} streaming={false} />
          {latest.check && <Check check={latest.check} />}
          <Changes team={team.id} task={id} commit={latest.commit} />
          {latest.verdict?.accept && (
            <small dir="auto">
              Accepted by {latest.verdict.by === "owner" ? "you" : "the orchestrator"} at {shortCommit(latest.commit)}.{" "}
              {latest.verdict.reason}
            </small>
          )}
        </div>
      )}
      <Actions team={team} task={task} />
    </section>
  );
}
