import type { ReactNode } from "react";
import type { Trigger } from "../../contracts/triggers.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { firstClick } from "../design/first-click.ts";
import { useAction } from "../server/use-action.ts";
import { DeleteButton } from "../shell/item-buttons.tsx";
import { SettingsPage } from "../shell/settings-page.tsx";
import { type LoadRuns, RunHistory } from "./run-history.tsx";

interface TriggerPageProps {
  trigger: Trigger;
  noun: string;
  parent: { href: string; label: string };
  intro: ReactNode;
  /** What else there is to say of its state. */
  remarks?: ReactNode;
  calls: {
    setPaused(paused: boolean): Promise<unknown>;
    /** Absent for one that cannot be run by hand. */
    run?(): Promise<unknown>;
    remove(): Promise<unknown>;
    runs: LoadRuns;
  };
  /** Its form. */
  children: ReactNode;
}

/** One trigger: what can be done with it, its history, and its form. */
export function TriggerPage({ trigger, noun, parent, intro, remarks, calls, children }: TriggerPageProps): ReactNode {
  const { id, name, paused, paused_because } = trigger;
  const { run } = calls;
  const action = useAction();
  return (
    <SettingsPage
      title={name}
      parent={parent}
      intro={intro}
      action={
        <>
          <DeleteButton
            noun={noun}
            list={parent.href}
            description={`“${name}” and its history will be deleted. The chats of its runs stay.`}
            remove={calls.remove}
          />
          <Button onClick={firstClick(() => action.run(() => calls.setPaused(!paused)))}>
            {paused ? "Resume" : "Pause"}
          </Button>
          {run && (
            <Button variant="primary" onClick={firstClick(() => action.run(run))}>
              Run now
            </Button>
          )}
        </>
      }
    >
      <Failure error={action.error} />
      {paused && <Callout tone={paused_because ? "warning" : "note"} text={`It is paused. ${paused_because ?? ""}`} />}
      {remarks}
      <RunHistory id={id} load={calls.runs} />
      {children}
    </SettingsPage>
  );
}
