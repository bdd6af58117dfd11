import type { ActivityEntry, Attribution } from "../../contracts/activity.ts";
import type { Launch } from "../../contracts/host/coders.ts";
import type { Blobs } from "../blobs/index.ts";
import type { Changes } from "../changes/index.ts";
import type { Environment } from "../commands/environment.ts";
import type { HomeLayout } from "../home/layout.ts";
import type { Log } from "../log.ts";

/** What coding agents are given by the rest of the host. */
export interface Surroundings extends Pick<Log, "redact"> {
  home: HomeLayout;
  env: Environment;
  blobs: Blobs;
  changes: Changes;
  /** Refuses what would leave the machine, while Roost is set to local only. */
  record(entry: ActivityEntry): Promise<unknown>;
  worker: Promise<{ url: string }>;
}

/** Roost cannot see where an agent's own account takes a prompt, so that counts as a request to the cloud. */
export function activityOf({ name, through_roost }: Launch, detail: string, whose: Attribution = {}): ActivityEntry {
  const about = { ...whose, name, purpose: "coder", detail };
  return through_roost
    ? { ...about, kind: "tool", locality: "local", outcome: "succeeded" }
    : { ...about, kind: "request", locality: "cloud", outcome: "sent" };
}

export const startOf = (launch: Launch, whose?: Attribution): ActivityEntry =>
  activityOf(launch, `start ${launch.command}`, whose);
