import type { Host } from "../../../contracts/host/index.ts";
import { isMarkedLocalOnly } from "../../activity/switches.ts";
import type { HomeLayout } from "../../home/layout.ts";
import { groupOrigin } from "./link.ts";

export interface Consent {
  /** Unlike a refused `record`, this writes no row, so that no neighbour can fill the log. */
  isLocalOnly(): boolean;
  /** Rejects in local-only mode. */
  record(detail: string): Promise<unknown>;
}

export function consentOf(home: HomeLayout, record: Host["activity"]["record"]): Consent {
  const entry = {
    kind: "request",
    locality: "cloud",
    name: groupOrigin,
    outcome: "sent",
    purpose: "discovery",
  } as const;
  return { isLocalOnly: () => isMarkedLocalOnly(home), record: (detail) => record({ ...entry, detail }) };
}
