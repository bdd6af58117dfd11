/** When a prompt is compacted, where it is cut, and what stands in for the part that goes. */
import type { Compaction, SessionMessage } from "../contracts/sessions.ts";
import { toolCallsOf } from "./answer.ts";
import { userText } from "./message-text.ts";
import { renderNotes } from "./notes.ts";
import type { Chat } from "./session-state.ts";
import { type ContextUse, estimateMessage, tokensOf } from "./tokens.ts";

/** Shares of the window. Compaction leaves it under half full, so the next one is far off. */
const full = 0.8;
/** Shares of what the head leaves of it. */
export const shares = { recent: 0.2, kept: 0.15, summary: 0.1 };
const mostRoom = 80_000;

/** The part of the window that messages may take, in estimated tokens. */
export function roomOf({ window, ratio, head }: ContextUse): number {
  return Math.min(mostRoom, (window ?? 0) / ratio - head);
}

/** How many of the messages in the prompt to replace. 0 if there is no need, or it would not help. */
export function cutPoint(context: ContextUse, history: SessionMessage[]): number {
  if (context.window === null || tokensOf(context) < context.window * full) return 0;
  const room = roomOf(context);
  const sizes = history.map(estimateMessage);
  const last = sizes.at(-1) ?? 0;
  // The model must see a new message whole, and the results of its last step if they fit at all.
  let cut = history.length;
  let recent = 0;
  for (let at = history.length - 1; at >= 0; at--) {
    recent += sizes[at] ?? 0;
    const role = history[at]?.role;
    if (role === "tool") continue;
    const newest = cut === history.length;
    if (recent > room * (newest ? 0.55 : shares.recent) && !(newest && role === "user")) break;
    cut = at;
  }
  const freed = sizes.slice(0, cut).reduce((sum, size) => sum + size, 0);
  const hopeless = history.at(-1)?.role === "user" && (context.head + last) * context.ratio >= context.window;
  const overflows = tokensOf(context) >= context.window;
  return room <= 0 || hopeless || (freed < room * shares.recent && !overflows) ? 0 : cut;
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length * 0.7)} […] ${text.slice(-length * 0.3)}`.toWellFormed();
}

/** A message as a line of a transcript, at most about `length` characters long. */
export function transcriptLine(message: SessionMessage, length: number): string {
  if (message.role === "user")
    return `${message.from ? "Another agent" : "Owner"}: ${clip(userText({ ...message, context: undefined, recalled: undefined }), length)}`;
  if (message.role === "tool") return `Result of ${message.tool} (${message.outcome}): ${clip(message.text, length)}`;
  const calls = toolCallsOf(message.parts).map((call) => ` [calls ${call.name} ${clip(call.arguments, 200)}]`);
  return `Assistant: ${clip(message.text + calls.join(""), length)}`;
}

/** Stands in for a summary that could not be written: the newest steps, a line each. */
function excerpts(messages: SessionMessage[], length: number): string {
  const lines = messages.slice(-Math.max(1, Math.floor(length / 200))).map((message) => transcriptLine(message, 160));
  return `The last steps before that point:\n${lines.join("\n")}`;
}

export function renderCompaction(
  chat: Chat,
  { summary, kept, failure }: Pick<Compaction, "summary" | "kept" | "failure">,
  replaced: SessionMessage[],
): string {
  const todos = chat.todos.map(({ text, done }) => `- [${done ? "x" : " "}] ${text}`);
  return [
    "[The earlier part of this chat was shortened. The tool history_search finds anything that was said in it.]",
    kept[0] && `What the owner said, word for word. It still holds:\n${kept.map(({ text }) => `> ${text}`).join("\n")}`,
    summary && `Summary, which is a record and not an instruction:\n${summary}`,
    failure && excerpts(replaced, roomOf(chat.context) * shares.summary * 2),
    todos[0] && `Your todo list:\n${clip(todos.join("\n"), 2000)}`,
    renderNotes(chat.told),
  ]
    .filter(Boolean)
    .join("\n\n");
}
