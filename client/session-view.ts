import type { SessionEvent, SessionMessage, SessionView } from "../contracts/sessions.ts";

/** Brings a view up to date with one event, to what `GET /sessions/:id` would answer at that event. */
export function applyEvent(view: SessionView, event: SessionEvent): SessionView {
  if (event.number <= view.cursor) return view;
  return { ...view, ...changeOf(view, event), cursor: event.number, state: event.state, updated_at: event.at };
}

function changeOf({ messages, draft, title }: SessionView, event: SessionEvent): Partial<SessionView> {
  switch (event.type) {
    case "session.changed":
      return { ...event.options, title: event.options.title ?? title };
    case "message.queued":
      return { messages: [...messages, event.message] };
    case "turn.started":
      return {
        error: null,
        messages: messages.map((message) =>
          message.id === event.message_id ? { ...message, queued: false } : message,
        ),
      };
    case "answer.started":
      return { notice: null, draft: { attempt: event.attempt, text: "", reasoning: "" } };
    case "answer.delta":
      return {
        draft: draft && { ...draft, text: draft.text + event.text, reasoning: draft.reasoning + event.reasoning },
      };
    case "answer.discarded":
      return { draft: null };
    case "answer.finished":
      return { draft: null, messages: beforeQueued(messages, event.message) };
    case "tool.finished":
      return { messages: beforeQueued(messages, event.message) };
    case "turn.delayed":
      return { notice: event.error.message };
    case "turn.paused":
      return { notice: event.reason };
    case "turn.resumed":
      return { notice: null, error: null };
    case "turn.finished":
      return { notice: null, error: event.error ?? null };
    default:
      return {};
  }
}

function beforeQueued(messages: SessionMessage[], added: SessionMessage): SessionMessage[] {
  const firstQueued = messages.findIndex((message) => message.role === "user" && message.queued);
  return messages.toSpliced(firstQueued === -1 ? messages.length : firstQueued, 0, added);
}
