import { setTimeout as sleep } from "node:timers/promises";
import { toRoostError } from "../contracts/errors.ts";
import { type TaskStatus, underWay } from "../contracts/tasks.ts";
import { type Output, type Told, toJson } from "./output.ts";

const reconnectMs = 750;
const exitCodes: Partial<Record<TaskStatus, number>> = { failed: 1, cancelled: 1, paused: 4, out_of_budget: 4 };

interface Followed<Plan> {
  noun: string;
  changes(): AsyncIterable<Plan>;
  newsOf(now: Plan, before: Plan | undefined): string[];
  shown(last: Plan): Told;
}

/**
 * Tells of a task's or a team's progress until it ends or rests, through restarts of the server. With `--json`, a line
 * for each change.
 */
export async function followPlan<Plan extends { status: TaskStatus }>(
  { noun, changes, newsOf, shown }: Followed<Plan>,
  { json }: Output,
): Promise<Told | undefined> {
  let last: Plan | undefined;
  let lost = false;
  while (!last || lost || underWay.includes(last.status)) {
    try {
      for await (const now of changes()) {
        if (json) console.log(toJson(now));
        else for (const line of newsOf(now, last)) console.error(line);
        [last, lost] = [now, false];
      }
    } catch (thrown) {
      if (toRoostError(thrown).status < 500) throw thrown;
      if (!lost) console.error(`Roost is not answering. The ${noun} goes on when it is back.`);
      lost = true;
      await sleep(reconnectMs);
    }
  }
  process.exitCode = exitCodes[last.status];
  return json ? undefined : shown(last);
}
