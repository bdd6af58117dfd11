/** One message's answer as a stream, from its start, whenever it is asked for. */
import { RoostError } from "../../contracts/errors.ts";
import type { ModelChunk } from "../../contracts/model-port.ts";
import type { AssistantMessage, SessionView } from "../../contracts/sessions.ts";
import type { SessionObject } from "../../platform/objects.ts";

/** More than a turn and what is queued behind it come to. */
export const lookBack = 1000;
const noUsage = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };

interface Standing {
  answers: AssistantMessage[];
  over: boolean;
  text: string;
}

function standingOf({ messages, state, draft }: SessionView, id: string): Standing {
  const at = messages.findIndex((message) => message.id === id);
  const asked = messages[at];
  if (asked?.role !== "user" || asked.queued) return { answers: [], over: !asked, text: "" };
  const later = messages.slice(at + 1);
  const next = later.findIndex((message) => message.role === "user" && !message.queued && !message.steer);
  const answers = (next < 0 ? later : later.slice(0, next)).filter((message) => message.role === "assistant");
  const over = next >= 0 || state === "idle";
  const text = [...answers.map((answer) => answer.text), over ? "" : draft?.text].filter(Boolean).join("\n\n");
  return { answers, over, text };
}

/** Only the agent's words go back. With `candid`, so does the reason for a failure. */
export async function* followAnswer(
  session: SessionObject,
  id: string,
  candid: boolean,
  signal: AbortSignal,
): AsyncGenerator<ModelChunk> {
  yield { type: "start", warnings: [] };
  for (let told = ""; ; signal.throwIfAborted()) {
    const view = await session.view(lookBack);
    const { answers, over, text } = standingOf(view, id);
    if (!text.startsWith(told))
      throw new RoostError("unavailable", "It was interrupted, and has begun its answer anew.");
    if (text !== told) yield { type: "text", text: text.slice(told.length) };
    told = text;
    if (over) {
      const reason = answers.at(-1)?.finish_reason;
      if (reason && reason !== "cancelled" && reason !== "tool_calls")
        return yield { type: "finish", reason, usage: noUsage };
      const why = (candid && view.error?.message) || "Its turn was stopped, or failed.";
      throw new RoostError("turn_stopped", `${why} To try again, send a new message.`);
    }
    await session.eventsAfter(view.cursor);
  }
}
