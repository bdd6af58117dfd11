/** What Roost has recorded of a commit. */
import type { ReactNode } from "react";
import useSWR from "swr";
import { checkOutcome, shortCommit } from "../../client/team-wording.ts";
import { reveal } from "../../contracts/reveal.ts";
import { type CheckRun, teamRoutes } from "../../contracts/teams.ts";
import { Failure } from "../design/callout.tsx";
import { Diff, Verbatim } from "../files/diff.tsx";
import { api } from "../server/api.ts";

export function Check({ check }: { check: CheckRun }): ReactNode {
  return (
    <details className="disclosure">
      <summary>
        <span>
          <code>{reveal(check.command)}</code> {checkOutcome(check)} on {shortCommit(check.commit)}
        </span>
      </summary>
      <Verbatim text={check.output || "It printed nothing."} />
    </details>
  );
}

/** The changes of the team, or of one task, up to this commit and no other. */
export function Changes({ team, task, commit }: { team: string; task?: string; commit: string }): ReactNode {
  const { data, error } = useSWR(["team diff", team, task, commit], () =>
    api.call(teamRoutes.diff, { params: { id: team }, query: { task } }),
  );
  if (data?.commit !== commit) return <Failure error={error} />;
  return (
    <>
      {data.diff ? <Diff text={data.diff} /> : <small>No file was changed.</small>}
      {!data.whole && <small>This is the first megabyte. git shows the rest.</small>}
    </>
  );
}
