import type { Change } from "../../contracts/files.ts";
import type { AssistantMessage, SessionMessage, ToolMessage, UserMessage } from "../../contracts/sessions.ts";

export interface AnswerEntry {
  message: AssistantMessage;
  results: ToolMessage[];
}

/** A prompt, an answer, the result of a goal's check, or a task's report. */
export type Entry = { message: UserMessage | ToolMessage } | AnswerEntry;

/** Puts each tool result with the answer that asked for it. Some providers reuse call ids between answers. */
export function toEntries(messages: SessionMessage[]): Entry[] {
  const entries: Entry[] = [];
  let results: ToolMessage[] = [];
  for (const message of messages) {
    if (message.role === "assistant") {
      results = [];
      entries.push({ message, results });
    } else if (message.role === "tool" && !message.check && message.view?.kind !== "task") results.push(message);
    else if (message.role === "tool" || !message.queued) entries.push({ message });
  }
  return entries;
}

/** The place of the entry that shows each message. */
export function placesOf(entries: Entry[]): Map<string, number> {
  return new Map(
    entries.flatMap((entry, place) =>
      [entry.message, ...("results" in entry ? entry.results : [])].map(({ id }) => [id, place] as const),
    ),
  );
}

const goesOn = (next: SessionMessage | undefined): boolean =>
  next !== undefined && (next.role !== "user" || next.steer === true);

/** Each turn's changes, which come newest first, by the place of the last entry in that turn. */
export function changesByTurnEnd(
  entries: Entry[],
  places: Map<string, number>,
  changes: Change[],
): Map<number, Change[]> {
  const byEnd = new Map<number, Change[]>();
  for (const turn of Map.groupBy(changes, ({ turn_id }) => turn_id).values()) {
    let place = turn
      .map(({ id, turn_id }) => places.get(id) ?? places.get(turn_id))
      .find((found) => found !== undefined);
    if (place === undefined) continue;
    while (goesOn(entries[place + 1]?.message)) place++;
    byEnd.set(place, turn);
  }
  return byEnd;
}
