/** How many firings in a row have led to an event. */
import { and, eq, isNotNull, isNull, max, or } from "drizzle-orm";
import type { Happening } from "../../contracts/happenings.ts";
import type { SessionMessage } from "../../contracts/sessions.ts";
import type { Platform } from "../../platform/index.ts";
import { findSession } from "../sessions/index.ts";
import { runTable as runs } from "../triggers/index.ts";
import { ofRun } from "./history.ts";
import { firingTable as firings } from "./tables.ts";

/** Those of the firing that began this chat or this turn, and -1 if no rule did. */
async function hopsOfTurn({ database }: Platform, chat: string, message: string): Promise<number> {
  // A turn may end before the firing that sent its message has stored that message's id.
  const sending = and(isNotNull(firings.waits_for), isNull(firings.message_id));
  const wrote = and(eq(firings.target_id, chat), or(eq(firings.message_id, message), sending));
  const [sent, started] = await database.batch([
    database
      .select({ hops: max(firings.hops) })
      .from(firings)
      .where(wrote),
    database
      .select({ hops: max(firings.hops) })
      .from(runs)
      .innerJoin(firings, ofRun)
      .where(eq(runs.session_id, chat)),
  ]);
  return Math.max(sent[0]?.hops ?? -1, started[0]?.hops ?? -1);
}

const messagesOf = async (platform: Platform, chat: string): Promise<SessionMessage[]> =>
  (await (await findSession(platform, chat))?.view())?.messages ?? [];

/** The same for the turn from which an agent sent this message, and so on back. */
async function hopsOfSender(platform: Platform, message: SessionMessage | undefined): Promise<number> {
  const from = message?.role === "user" ? message.from : undefined;
  const chat = /^chat:(.+)$/.exec(from?.address ?? "")?.[1];
  if (!message || !from || !chat) return -1;
  const messages = await messagesOf(platform, chat);
  const sending = messages.findLastIndex(({ role, at }) => role === "assistant" && at <= message.at);
  const asked = messages.slice(0, sending + 1).findLast((one) => one.role === "user" && !one.steer);
  if (!asked) return -1;
  const isEarlier = asked.role === "user" && (asked.from?.hops ?? 0) < from.hops;
  return Math.max(await hopsOfTurn(platform, chat, asked.id), isEarlier ? await hopsOfSender(platform, asked) : -1);
}

export async function hopsTo(platform: Platform, { session_id, facts }: Happening): Promise<number> {
  if (!session_id) return 0;
  const asked = facts.from
    ? (await messagesOf(platform, session_id)).find(({ id }) => id === facts.message_id)
    : undefined;
  const own = await hopsOfTurn(platform, session_id, String(facts.message_id));
  return Math.max(own, await hopsOfSender(platform, asked)) + 1;
}
