import { lazy, type ReactNode, Suspense, useState } from "react";
import { coderTrouble } from "../../contracts/coders.ts";
import { reviewNotice } from "../../contracts/privacy.ts";
import { type SessionView, sessionRoutes } from "../../contracts/sessions.ts";
import { isHeld } from "../../contracts/tasks.ts";
import { Button } from "../design/button.tsx";
import { Callout, Failure } from "../design/callout.tsx";
import { FolderDialog } from "../files/folder-dialog.tsx";
import { api } from "../server/api.ts";
import { useSetup } from "../server/queries.ts";
import { useAction } from "../server/use-action.ts";
import { HeldLink } from "../tasks/held-link.tsx";

const Review = lazy(() => import("../privacy/review.tsx"));
const WaysOn = lazy(() => import("../coders/ways-on.tsx"));

/** Why a turn is delayed, paused or has failed, and the way on. */
export function Interruption({
  view: { id, state, model, notice, error, parent_id, backend },
}: {
  view: SessionView;
}): ReactNode {
  const action = useAction();
  const [choosing, setChoosing] = useState(false);
  // The first-run card says the same as the notice would, with live progress.
  const awaitsFirstModel = useSetup().data?.first_run === "fetching" && model === null && state === "running";
  const params = { id };
  const resume = (): Promise<unknown> => api.call(sessionRoutes.resume, { params });
  const resumeButton = (label: string): ReactNode => (
    <Button disabled={action.pending} onClick={() => action.run(resume)}>
      {label}
    </Button>
  );

  async function pointAt(working_folder: string | null): Promise<void> {
    await api.call(sessionRoutes.change, { params, body: { working_folder } });
    await resume();
  }

  return (
    <>
      {notice === reviewNotice && (
        <Suspense>
          <Review chat={id} />
        </Suspense>
      )}
      {notice && notice !== reviewNotice && !awaitsFirstModel && (
        <Callout text={notice}>
          {isHeld(notice) ? (
            <HeldLink notice={notice} chat={parent_id ?? id} />
          ) : (
            state === "waiting" && resumeButton("Resume")
          )}
        </Callout>
      )}
      {error && (
        <Callout tone="error" text={error.message}>
          {!parent_id && error.param === "working_folder" && (
            <Button onClick={() => setChoosing(true)}>{backend ? "Choose a folder" : "Find the folder"}</Button>
          )}
          {!parent_id && backend && (
            <Suspense>
              <WaysOn chat={id} coder={backend} trouble={error.param} action={action} />
            </Suspense>
          )}
          {!parent_id && !(backend && error.param === coderTrouble.delivery) && resumeButton("Try again")}
        </Callout>
      )}
      {(notice || error) && <Failure error={action.error} />}
      {choosing && <FolderDialog folder={null} onChoose={pointAt} onClose={() => setChoosing(false)} />}
    </>
  );
}
