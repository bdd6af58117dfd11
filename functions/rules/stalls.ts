/** A busy chat has a timer, which its progress moves on. Nothing polls. */
import { isHeld } from "../../contracts/tasks.ts";
import type { Chat } from "../../core/session-state.ts";
import { statusOf, summaryOf } from "../../core/session-status.ts";
import type { SessionNews } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { busySessions, findSession, findSessionRow } from "../sessions/index.ts";
import { happeningIn } from "./chat-news.ts";
import { activeRules, fireMatching } from "./fire.ts";
import type { StoredRule } from "./store.ts";

export const stallJob = "stall";
/** A timer that rings later than this fell due while Roost was off or asleep, which is not the chat's doing. */
const graceMs = 30_000;

interface Watch {
  session_id: string;
  agent_id: string;
  /** Quiet before this does not count. */
  since: number;
  due: number;
}

const watch = (platform: Platform, payload: Watch): Promise<void> =>
  platform
    .agent(payload.agent_id)
    .addTimer({ name: `stall ${payload.session_id}`, job: stallJob, dueAt: payload.due, payload });

const soonest = (rules: StoredRule[], from: number): number =>
  from + 1000 * Math.min(...rules.map(({ quiet_seconds }) => quiet_seconds));

export async function watchChat(
  platform: Platform,
  rules: StoredRule[],
  { chat, summary, events }: SessionNews,
): Promise<void> {
  if (!rules[0] || summary.state === "idle" || summary.parent_id) return;
  // A message that waits behind a stalled turn, such as a rule's own, neither ends the stall nor begins another.
  if (chat.turn && events[0] && chat.progress.cursor < events[0].number) return;
  const since = Date.now();
  await watch(platform, { session_id: summary.id, agent_id: summary.agent_id, since, due: soonest(rules, since) });
}

/** For a rule that is new or has changed. */
export async function watchBusyChats(platform: Platform, rule: StoredRule): Promise<void> {
  if (rule.on !== "run.stalled" || rule.paused) return;
  const rules = await activeRules(platform, "run.stalled");
  const since = Date.now();
  for (const session_id of await busySessions(platform)) {
    const row = await findSessionRow(platform, session_id);
    if (row && !row.parent_id)
      await watch(platform, { session_id, agent_id: row.agent_id, since, due: soonest(rules, since) });
  }
}

function whyStalled(chat: Chat): { waits_for: string; text: string } {
  const { approvals, question, notice } = statusOf(chat);
  if (approvals[0]) return { waits_for: "approval", text: `It waits for an approval of ${approvals[0].tool}.` };
  if (question) return { waits_for: "answer", text: `It asks: ${question.question}` };
  if (chat.turn?.pausedBecause) return { waits_for: "resume", text: notice ?? "" };
  return chat.turn?.effects[0]
    ? { waits_for: "tool", text: `${chat.turn.effects[0].call.name} has shown nothing new.` }
    : { waits_for: "model", text: notice ?? "The model has written nothing new." };
}

/** A subagent's progress is its parent's. */
async function lastProgress(platform: Platform, chat: Chat): Promise<number> {
  const times = [Date.parse(chat.progress.at)];
  for (const { session_id } of statusOf(chat).running) {
    const child = session_id && (await findSession(platform, session_id));
    if (child) times.push(await lastProgress(platform, await child.chat()));
  }
  return Math.max(...times);
}

export async function lookForStall(platform: Platform, watched: Watch): Promise<void> {
  const chat = await (await findSession(platform, watched.session_id))?.chat();
  // A turn that its task or its team has paused is no stall.
  if (!chat || summaryOf(chat).state === "idle" || isHeld(statusOf(chat).notice)) return;
  const now = Date.now();
  const since = now - watched.due > graceMs ? now : watched.since;
  const from = Math.max(since, await lastProgress(platform, chat));
  const rules = await activeRules(platform, "run.stalled");
  const { met = [], later } = Object.groupBy(rules, (rule) => (soonest([rule], from) <= now ? "met" : "later"));
  const { waits_for, text } = whyStalled(chat);
  const facts = { waits_for, quiet_seconds: Math.round((now - from) / 1000), message_id: chat.asked?.id ?? null };
  await fireMatching(platform, met, happeningIn(chat, chat.progress.cursor, { kind: "run.stalled", text, facts }));
  if (later) await watch(platform, { ...watched, since, due: soonest(later, from) });
}
