import type { ReactNode } from "react";
import useSWR from "swr";
import { Link } from "wouter";
import { progressOf } from "../../client/task-wording.ts";
import { taskRoutes as routes, type Task, underWay } from "../../contracts/tasks.ts";
import { Callout, Failure } from "../design/callout.tsx";
import { CopyButton } from "../design/copy-button.tsx";
import { useInbox } from "../inbox/use-inbox.ts";
import { WaitingChat } from "../inbox/waiting-chat.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { api } from "../server/api.ts";
import { type Action, useAction } from "../server/use-action.ts";
import { DeleteButton } from "../shell/item-buttons.tsx";
import { LoadingPage, MissingPage } from "../shell/page.tsx";
import { Section, SettingsPage } from "../shell/settings-page.tsx";
import { NewTask, parent } from "./new-task.tsx";
import { PlanControls } from "./plan-controls.tsx";
import { Spending } from "./spending.tsx";
import { StatusBadge } from "./status-badge.tsx";
import { TaskForm } from "./task-form.tsx";

function Controls({ task, action }: { task: Task; action: Action }): ReactNode {
  const params = { id: task.id };
  return (
    <>
      <DeleteButton
        noun="task"
        list={parent.href}
        description={`“${task.name}” will be ${underWay.includes(task.status) ? "stopped and " : ""}deleted. Its chat stays.`}
        remove={() => api.call(routes.remove, { params })}
      />
      <PlanControls
        noun="task"
        of={task}
        ending="It ends for good, with any command that it is running. What it has done stays done."
        action={action}
        ask={(what) => api.call(routes[what], { params })}
      />
    </>
  );
}

function Progress({ task }: { task: Task }): ReactNode {
  const { status, queue_position, session_id, from } = task;
  return (
    <section className="card" aria-label="Progress">
      <div className="row wrap">
        <span className="row wrap task-standing" role="status">
          <StatusBadge status={status} />
          {progressOf(task)}
          {queue_position && ` · Number ${queue_position} in the queue`}
        </span>
        {from && <Link href={`/chats/${from.session_id}`}>Where it came from</Link>}
        {session_id && <Link href={`/chats/${session_id}`}>Its chat</Link>}
      </div>
      <Spending of={task} />
    </section>
  );
}

function StoredTask({ id }: { id: string }): ReactNode {
  const query = useSWR(["tasks", "one", id], () => api.call(routes.show, { params: { id } }));
  const inbox = useInbox().data;
  const action = useAction();
  const task = query.data;
  if (query.error?.code === "not_found") {
    return <MissingPage heading="There is no such task" reason="It may have been deleted." />;
  }
  if (task?.id !== id) return <LoadingPage query={query} />;
  const { name, goal, status, reason, result, session_id } = task;
  const waiting = status === "waiting" && inbox?.waiting.find(({ session }) => session.id === session_id);
  return (
    <SettingsPage
      title={name}
      parent={parent}
      intro={goal !== name && <span className="task-goal">{goal}</span>}
      action={<Controls task={task} action={action} />}
    >
      <Failure error={action.error} />
      {status === "planned" && (
        <Callout text="This is a dry run: nothing has been done. Start it if the plan is right." />
      )}
      {waiting ? (
        <WaitingChat {...waiting} />
      ) : (
        reason && <Callout tone={status === "failed" ? "error" : "warning"} text={reason} />
      )}
      {task.warning && <Callout tone="warning" text={task.warning} />}
      <Progress task={task} />
      {result && (
        <Section title="Result" action={<CopyButton text={result} label="Copy result" />}>
          <Markdown text={result} streaming={false} />
        </Section>
      )}
      <TaskForm task={task} />
    </SettingsPage>
  );
}

export default function TaskPage({ id }: { id: string }): ReactNode {
  return id === "new" ? <NewTask /> : <StoredTask key={id} id={id} />;
}
