import type { ReactNode } from "react";
import { type Download, localModelRoutes } from "../../contracts/local-models.ts";
import { Button } from "../design/button.tsx";
import { Failure } from "../design/callout.tsx";
import { api } from "../server/api.ts";
import { isActive, useLocalModels, useSetup } from "../server/queries.ts";
import { useAction } from "../server/use-action.ts";

interface PullRowProps {
  source: string;
  name: string;
  verb?: string;
  installed?: boolean;
  /** Badges and facts, after the name. */
  children: ReactNode;
}

/** Something that can be pulled. Its progress and failure show here too, since the list of downloads may be off screen. */
export function PullRow({ source, name, verb = "Download", installed, children }: PullRowProps): ReactNode {
  const action = useAction();
  const latest = useSetup().data?.downloads.findLast((download) => download.source === source);
  const here = useLocalModels().data?.some((model) => !model.found_in && model.source === source) || installed;
  const pull = (): Promise<unknown> => api.call(localModelRoutes.pull, { body: { source } });
  return (
    <li className="stack">
      <div className="row">
        <div className="grow model-name">
          {name}
          {children}
        </div>
        {here || (latest && isActive(latest)) ? (
          <small>{latest && isActive(latest) ? stateOf(latest) : "Installed"}</small>
        ) : (
          <Button aria-label={`${verb} ${name}`} disabled={action.pending} onClick={() => action.run(pull)}>
            {latest?.error ? "Failed: try again" : verb}
          </Button>
        )}
      </div>
      <Failure error={action.error} />
    </li>
  );
}

function stateOf({ state, completed_bytes, total_bytes }: Download): string {
  return state === "downloading" && total_bytes
    ? `${Math.floor((100 * completed_bytes) / total_bytes)}%`
    : "On its way";
}
