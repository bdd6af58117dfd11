/** The loop's decisions. Recovery after a crash is the same function on the same state. */
import type { ErrorDetail } from "../contracts/errors.ts";
import type { EventBody } from "../contracts/sessions.ts";
import type { Chat, Effect, Turn } from "./session-state.ts";
import { partialAnswer, toolResult, unknownOutcome } from "./transcript.ts";

export type Step =
  | { kind: "rest" }
  | { kind: "sleep"; ms: number }
  | { kind: "record"; events: EventBody[] }
  | { kind: "prepare" }
  | { kind: "call-model" }
  | { kind: "run-tool"; effect: Effect };

const maxAgeHours = 24;
const maxFruitlessAttempts = 10;
const maxModelCalls = 200;
const maxRetries = 3;

const record = (...events: EventBody[]): Step => ({ kind: "record", events });

export function next(chat: Chat, now: number): Step {
  const { turn, queue } = chat;
  if (turn?.cancelled) return record(...windDown(chat, turn, now), { type: "turn.finished", reason: "cancelled" });
  if (turn?.pausedBecause) return { kind: "rest" };
  if (turn?.answered) return record({ type: "turn.finished", reason: "done" });

  const reason = reasonToPause(chat, now);
  const pause: EventBody[] = reason ? [{ type: "turn.paused", reason }] : [];
  if (!turn) return queue[0] ? record({ type: "turn.started", message_id: queue[0] }, ...pause) : { kind: "rest" };
  // No step leaves a draft open, so this one was interrupted.
  if (turn.draft) return record({ type: "answer.discarded", attempt: turn.draft.attempt }, ...pause);
  if (reason) return record(...pause);

  const delayMs = turn.delay ? Date.parse(turn.delay.until) - now : 0;
  if (delayMs > 0) return { kind: "sleep", ms: delayMs };
  if (!turn.setup) return { kind: "prepare" };
  return turn.effects[0] ? { kind: "run-tool", effect: turn.effects[0] } : { kind: "call-model" };
}

function reasonToPause({ turn, updatedAt }: Chat, now: number): string | undefined {
  if (now - Date.parse(updatedAt) > maxAgeHours * 3_600_000) {
    return `This was interrupted more than ${maxAgeHours} hours ago. Resume it if it is still wanted.`;
  }
  if (turn && turn.fruitlessAttempts >= maxFruitlessAttempts) {
    return `This was interrupted ${maxFruitlessAttempts} times in a row. Check the log, then resume it.`;
  }
  if (turn && turn.modelCalls >= maxModelCalls) {
    return `The model has taken ${maxModelCalls} steps without finishing. Resume it to allow more.`;
  }
  return undefined;
}

/** Keeps what was written, and gives each open call a result, so that the history stays valid for every provider. */
function windDown({ head }: Chat, { draft, effects }: Turn, now: number): EventBody[] {
  const results = effects.map(({ id, call, starts }) =>
    toolResult(
      id,
      call,
      starts > 0 ? unknownOutcome : { outcome: "failed", text: "Not run: the turn ended first." },
      now,
    ),
  );
  return draft && head ? [partialAnswer(draft, head.model, now), ...results] : results;
}

/** What to record when a step throws: wait and try again if the cause may pass, else end the turn. */
export function afterFailure(chat: Chat, error: ErrorDetail, now: number): Step {
  const { turn } = chat;
  if (!turn || turn.cancelled) return record();
  const discard: EventBody[] = turn.draft ? [{ type: "answer.discarded", attempt: turn.draft.attempt }] : [];
  const delay = (ms: number): Step =>
    record(...discard, { type: "turn.delayed", error, until: new Date(now + ms).toISOString() });
  if (error.code === "model_downloading") {
    return !turn.draft && turn.delay?.error.code === error.code ? { kind: "sleep", ms: 1000 } : delay(1000);
  }
  if (mayPass(error) && turn.failures < maxRetries) {
    return delay(Math.max(500 * 3 ** turn.failures, (error.details?.retry_after_seconds ?? 0) * 1000));
  }
  return record(...discard, ...windDown(chat, { ...turn, draft: null }, now), {
    type: "turn.finished",
    reason: "failed",
    error,
  });
}

// A longer wait is the owner's to choose, who may rather change the model.
const longestWaitSeconds = 60;

function mayPass({ code, details }: ErrorDetail): boolean {
  if ((details?.retry_after_seconds ?? 0) > longestWaitSeconds) return false;
  if (code === "provider_error") return (details?.provider_status ?? 500) >= 500;
  return ["engine_failed", "unavailable", "rate_limited", "provider_timeout"].includes(code);
}
