import type { AssistantMessage, SessionMessage, ToolMessage, UserMessage } from "../../contracts/sessions.ts";

export interface AnswerEntry {
  message: AssistantMessage;
  results: ToolMessage[];
}

type Entry = { message: UserMessage } | AnswerEntry;

/** Puts each tool result with the answer that asked for it. Some providers reuse call ids between answers. */
export function toEntries(messages: SessionMessage[]): Entry[] {
  const entries: Entry[] = [];
  let results: ToolMessage[] = [];
  for (const message of messages) {
    if (message.role === "tool") results.push(message);
    else if (message.role === "user") entries.push({ message });
    else {
      results = [];
      entries.push({ message, results });
    }
  }
  return entries;
}
