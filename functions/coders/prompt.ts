/** What an agent is sent: the message, after whatever of the chat its thread has not seen. */
import type { SessionMessage } from "../../contracts/sessions.ts";
import { toolCallsOf } from "../../core/answer.ts";
import { transcriptLine } from "../../core/compaction.ts";
import { type Media, uncalledText, userText } from "../../core/message-text.ts";
import { planModeNote } from "../../core/notes.ts";
import type { Chat } from "../../core/session-state.ts";

const longestHandover = 60_000;
const longestWords = 8000;
const longestResult = 600;

const isCheck = (message: SessionMessage | undefined): boolean => message?.role === "tool" && Boolean(message.check);

export interface Asking {
  /** The owner's message, or the results of a goal's checks. */
  inputs: SessionMessage[];
  id: string;
  earlier: SessionMessage[];
  /** The last call since then. */
  after: string | null;
}

export function askingIn(history: SessionMessage[]): Asking {
  const last = history.findLastIndex((message) => message.role === "user" || isCheck(message));
  let first = last;
  while (isCheck(history[first]) && isCheck(history[first - 1])) first--;
  const calls = history
    .slice(last)
    .flatMap((message) => (message.role === "assistant" ? toolCallsOf(message.parts) : []));
  return {
    inputs: history.slice(first, last + 1),
    id: history[last]?.id ?? "",
    earlier: history.slice(0, first),
    after: calls.at(-1)?.id ?? null,
  };
}

/** What followed the last prompt of the thread, less the agent's own answer to it. */
function unseen(earlier: SessionMessage[], lastSent: string | null): SessionMessage[] {
  const at = earlier.findIndex(({ id }) => id === lastSent);
  if (at < 0) return earlier;
  const since = earlier.slice(at + 1);
  const own = since.findIndex(
    (message) => message.role === "user" || (message.role === "tool" && uncalledText(message)),
  );
  return own < 0 ? [] : since.slice(own);
}

function handover(messages: SessionMessage[], summary: string | undefined): string | undefined {
  const lines = messages.map((message) =>
    transcriptLine(message, message.role === "tool" ? longestResult : longestWords),
  );
  let room = longestHandover;
  const cut = lines.findLastIndex((line) => {
    room -= line.length;
    return room < 0;
  });
  const kept = cut < 0 ? lines : [`[Earlier messages are left out.] ${summary ?? ""}`, ...lines.slice(cut + 1)];
  return (
    kept[0] &&
    `This was said in the conversation without you. It is background, so do none of it again:\n<conversation>\n${kept.join("\n")}\n</conversation>`
  );
}

export function promptText(chat: Chat, { inputs, earlier, id }: Asking, lastSent: string | null, media: Media): string {
  const instructions = lastSent === null && chat.head?.system;
  return [
    instructions && `<instructions>\n${instructions}\n</instructions>`,
    lastSent !== id && handover(unseen(earlier, lastSent), chat.compaction?.summary),
    ...inputs.map((message) =>
      message.role === "user" ? userText(message, media) : message.role === "tool" && uncalledText(message),
    ),
    chat.turn?.setup?.mode === "plan" && planModeNote,
  ]
    .filter(Boolean)
    .join("\n\n");
}
