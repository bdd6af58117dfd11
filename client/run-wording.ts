/** How the web app and the command line tell of a trigger's runs. */

import type { Approval } from "../contracts/approvals.ts";
import type { Source } from "../contracts/session-messages.ts";
import type { RunStatus, TriggerRun } from "../contracts/triggers.ts";

export const statusWords: Record<RunStatus, string> = {
  queued: "Queued",
  running: "Running",
  waiting: "Needs you",
  succeeded: "Done",
  failed: "Failed",
  cancelled: "Cancelled",
  missed: "Missed",
  skipped: "Skipped",
};

/** What a run may do at each level of approval. */
export const unaskedWords = {
  ask: "Only reading and editing in its folder",
  auto: "Reading, editing, and commands that only read",
  full: "Everything that its agent is not denied",
};

const worthMentioningMs = 10_000;

/** To its two largest units. */
export function roughly(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const counts = [
    Math.floor(seconds / 86_400),
    Math.floor(seconds / 3600) % 24,
    Math.floor(seconds / 60) % 60,
    seconds % 60,
  ];
  const first = counts.findIndex(Boolean);
  const parts = ["d", "h", "min", "s"].flatMap((unit, at) =>
    counts[at] && at <= first + 1 ? `${counts[at]} ${unit}` : [],
  );
  return parts.join(" ") || "0 s";
}

/** What fired it, why it did not run or failed, and how late it began. */
export function remarksOn({ manual, cause, reason, sleep_ms, queue_ms }: TriggerRun): string[] {
  const late = queue_ms !== null && sleep_ms + queue_ms >= worthMentioningMs;
  return [
    manual && "Started by you.",
    cause,
    late &&
      `${roughly(sleep_ms + queue_ms)} late: ${roughly(sleep_ms)} off or asleep, ${roughly(queue_ms)} in the queue.`,
    reason,
  ].filter((remark) => typeof remark === "string");
}

const keepsGrants: Partial<Record<Source, string>> = {
  schedule: "this schedule",
  watcher: "this watcher",
  rule: "this rule",
  heartbeat: "the heartbeat",
};

export type AskingChat = { id: string; source: Source };

/** What "always" holds for at its narrowest. In a run's own chat that is every run to come. */
export const alwaysReach = ({ session_id }: Approval, { id, source }: AskingChat): string =>
  (session_id === id && keepsGrants[source]) || "this chat";
