/** How the web app and the command line tell of a team. */

import { plural } from "../contracts/plural.ts";
import type { CheckRun, Setback, TeamSummary, TeamTask } from "../contracts/teams.ts";

export const teamTaskWords: Record<TeamTask["status"], string> = {
  pending: "To do",
  working: "Working",
  checking: "Checking",
  review: "In review",
  merging: "Merging",
  merged: "Merged",
  failed: "Failed",
  dropped: "Dropped",
};

export const setbackWords: Record<Setback["kind"], string> = {
  rejected: "Rejected",
  check: "Failed its check",
  conflict: "Conflict",
  markers: "Conflict not resolved",
  error: "Ended early",
};

export const teamProgress = ({ tasks_merged, tasks_total }: TeamSummary): string =>
  tasks_total > 0 ? `${tasks_merged} of ${plural(tasks_total, "task")} merged` : "No tasks";

export const shortCommit = (commit: string): string => commit.slice(0, 8);

export const checkOutcome = ({ exit_code }: CheckRun): string =>
  exit_code === 0 ? "passed" : exit_code === null ? "did not finish" : `failed with exit code ${exit_code}`;
