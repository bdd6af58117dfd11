/** Finding and installing a newer Roost, in the way that this one was installed. */
import { existsSync } from "node:fs";
import type { ActivityEntry } from "../../contracts/activity.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Update } from "../../contracts/upkeep.ts";
import { packageFile } from "../installation.ts";
import { updateOfClone } from "./clone.ts";
import { updateOfPackage } from "./package.ts";

/** Null if there is nothing newer. `record` may refuse a request. */
export function findUpdate(
  from: string | undefined,
  record: (entry: ActivityEntry) => Promise<unknown>,
): Promise<Update | null> {
  const root = packageFile();
  const leaving = (source: string): Promise<unknown> =>
    // A remote's address may hold a token.
    record({
      kind: "request",
      locality: "cloud",
      name: source.replace(/\/\/[^/]*@/, "//"),
      outcome: "sent",
      purpose: "update",
    });
  if (!existsSync(packageFile(".git"))) return updateOfPackage(root, from, leaving);
  if (from)
    throw new RoostError(
      "invalid_request",
      "This Roost is a clone, which follows its branch's upstream. Leave out --from.",
    );
  return updateOfClone(root, leaving);
}
