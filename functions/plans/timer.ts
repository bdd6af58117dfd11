import { defaultAgentId } from "../../contracts/agents.ts";
import type { Platform } from "../../platform/index.ts";
import type { Timer } from "../../platform/objects.ts";

interface Advancing {
  /** Has what follows from a change done soon. It is safe inside a job, and in a chat's news. */
  advance(platform: Platform): Promise<void>;
  /** The same, and waits for it. */
  advanceNow(platform: Platform): Promise<void>;
}

/** The limits on running work are the machine's, so one timer serves it all: that of the agent that is always there. */
export function timerOf(job: string): Advancing {
  const timer: Timer = { name: job, job, dueAt: 0, payload: {} };
  return {
    advance: (platform) => platform.agent(defaultAgentId).addTimer(timer),
    advanceNow: (platform) => platform.agent(defaultAgentId).setTimer(timer),
  };
}
