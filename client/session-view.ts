import { liveOutputLength, type SessionEvent, type SessionMessage, type SessionView } from "../contracts/sessions.ts";

/** Brings a view up to date with one event, to what `GET /sessions/:id` would answer at that event. */
export function applyEvent(view: SessionView, event: SessionEvent): SessionView {
  if (event.number <= view.cursor) return view;
  return {
    ...view,
    ...changeOf(view, event),
    ...event.status,
    cursor: event.number,
    state: event.state,
    updated_at: event.type === "message.redacted" ? view.updated_at : event.at,
  };
}

const isQueued = (message: SessionMessage): boolean => message.role === "user" && message.queued;

// Events that were stored without a `status` still need their notice and error worked out here.
function changeOf(
  { messages, draft, title, output, compactions }: SessionView,
  event: SessionEvent,
): Partial<SessionView> {
  switch (event.type) {
    case "session.changed":
      return { ...event.options, title: event.options.title ?? title };
    case "message.queued":
      return { messages: [...messages, event.message] };
    case "message.edited":
    case "message.redacted":
      return { messages: messages.map((message) => (message.id === event.message.id ? event.message : message)) };
    case "message.annotated":
      return {
        messages: messages.map((message) =>
          message.id === event.message_id ? { ...message, context: event.context } : message,
        ),
      };
    case "message.recalled":
      return {
        messages: messages.map((message) =>
          message.id === event.message_id ? { ...message, recalled: event.recalled } : message,
        ),
      };
    case "message.removed":
      return { messages: messages.filter(({ id }) => id !== event.message_id) };
    case "message.added":
      return { messages: beforeQueued(messages, event.message) };
    case "queue.ordered": {
      const queue = event.message_ids.flatMap((id) => messages.findLast((message) => message.id === id) ?? []);
      return { messages: [...messages.filter((message) => !isQueued(message)), ...queue] };
    }
    case "history.rewound": {
      const last = messages.findIndex(({ id }) => id === event.message_id);
      return { messages: messages.filter((message, at) => at <= last || isQueued(message)) };
    }
    case "turn.started":
      return { error: null, messages: dequeued(messages, event.message_id) };
    case "turn.steered":
      return { messages: dequeued(messages, event.message_id) };
    case "compaction.finished":
      return { compactions: [...compactions, event.compaction] };
    case "tool.output":
      return {
        output: {
          ...output,
          [event.effect_id]: ((output[event.effect_id] ?? "") + event.text).slice(-liveOutputLength),
        },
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
    case "tool.finished": {
      const { [event.message.id]: _ended, ...running } = output;
      return { messages: beforeQueued(messages, event.message), output: running };
    }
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

function dequeued(messages: SessionMessage[], id: string): SessionMessage[] {
  const taken = messages.findLast((message) => message.id === id);
  if (taken?.role !== "user") return messages;
  return beforeQueued(
    messages.filter((message) => message !== taken),
    { ...taken, queued: false },
  );
}

function beforeQueued(messages: SessionMessage[], added: SessionMessage): SessionMessage[] {
  const firstQueued = messages.findIndex(isQueued);
  return messages.toSpliced(firstQueued === -1 ? messages.length : firstQueued, 0, added);
}
