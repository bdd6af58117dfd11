import { followSession } from "../../client/follow-session.ts";
import { eventually } from "./roost.ts";

export async function startChat(roost, options, text) {
  const { id } = await roost.api("POST", "/sessions", options);
  if (text) await say(roost, id, text);
  return id;
}

export const say = (roost, id, text, headers) => roost.api("POST", `/sessions/${id}/messages`, { text }, headers);

/** The chat's view, once it satisfies `check`. */
export const viewWhen = (roost, id, check, timeout) =>
  eventually(async () => {
    const view = await roost.api("GET", `/sessions/${id}`);
    return check(view) && view;
  }, timeout);

export const whenIdle = (roost, id, timeout) => viewWhen(roost, id, ({ state }) => state === "idle", timeout);

export const lines = (view) => view.messages.map(({ role, text }) => `${role}: ${text}`);

/** Follows a chat's events from `after` up to and including the first that satisfies `isLast`. */
export async function eventsUntil(roost, id, isLast, after = 0) {
  const events = [];
  for await (const event of followSession(roost.client, id, { after, signal: AbortSignal.timeout(100_000) })) {
    events.push(event);
    if (isLast(event)) return events;
  }
  throw new Error(`The awaited event never came. Seen: ${events.map(({ type }) => type)}`);
}
