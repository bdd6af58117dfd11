/** Which of a chat's events a rule can act on. */
import type { Happening } from "../../contracts/happenings.ts";
import type { SessionEvent } from "../../contracts/sessions.ts";
import type { Chat } from "../../core/session-state.ts";
import { summaryOf } from "../../core/session-status.ts";
import { lastSaid } from "../../core/transcript.ts";
import type { SessionNews } from "../../platform/feature.ts";

export function happeningIn(
  chat: Chat,
  cursor: number,
  { kind, text, facts }: Pick<Happening, "kind" | "text" | "facts">,
): Happening {
  const { id, title, source, agent_id, project_id } = summaryOf(chat);
  const about = { source, agent_id, project_id, session_id: id, model: chat.head?.model ?? null, cursor };
  return {
    key: `${id}/${cursor}`,
    kind,
    title: title ?? "Untitled chat",
    text,
    facts: { ...about, ...(chat.origin.team && { team_id: chat.origin.team.id }), ...facts },
    session_id: id,
  };
}

/** A subagent's end is its parent's business, and a task or a team announces its own. */
const endsARun = ({ origin }: Chat): boolean => !origin.parent && !["task", "team"].includes(origin.source ?? "");

export function happeningOf(event: SessionEvent, { chat, turnBefore }: SessionNews): Happening | undefined {
  // A statement that a model found untrue is no evidence.
  if (event.type === "tool.finished" && event.message.check && event.message.view?.kind === "command") {
    const { check, outcome, text, view } = event.message;
    if (outcome === "succeeded") return undefined;
    const facts = { command: check, exit_code: view.exit_code, message_id: chat.asked?.id ?? null };
    return happeningIn(chat, event.number, { kind: "check.failed", text, facts });
  }
  if (event.type !== "turn.finished" || event.reason === "cancelled" || !endsARun(chat)) return undefined;
  const messages = turnBefore(event.number).map(({ message }) => message);
  const [asked] = messages;
  const began = {
    message_id: asked?.id ?? null,
    ...(asked?.role === "user" && asked.from && { from: asked.from.address }),
  };
  const { error } = event;
  return happeningIn(
    chat,
    event.number,
    error
      ? { kind: "run.failed", text: error.message, facts: { ...began, error_code: error.code } }
      : { kind: "run.succeeded", text: lastSaid(messages), facts: began },
  );
}
