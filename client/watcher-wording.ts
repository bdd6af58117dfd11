/** How the web app and the command line tell of a watcher. */

import { plural } from "../contracts/plural.ts";
import { quietMs, type Responsiveness, type Watcher } from "../contracts/watchers.ts";

export function quietTime(tier: Responsiveness): string {
  const seconds = quietMs[tier] / 1000;
  return seconds < 60 ? plural(seconds, "second") : plural(seconds / 60, "minute");
}

export const watchedPlace = ({ folder, recursive }: Watcher): string =>
  recursive ? `${folder} and its subfolders` : folder;

export const heldRemark = ({ held_changes: count }: Watcher): string =>
  count > 0 ? `${plural(count, "change waits", "changes wait")} for the next run.` : "";
