/** How a chat's state is shown. */
import type { SessionState, SessionStatus, SessionSummary, TurnChoices } from "../contracts/sessions.ts";
import type { Chat } from "./session-state.ts";
import { tokensOf } from "./tokens.ts";
import type { Effect } from "./turn-state.ts";

export const isAsking = ({ approval }: Effect): boolean => approval !== undefined && !approval.answer;
export const awaitsChild = ({ child }: Effect): boolean => child !== undefined && !child.result;

export function stateOf({ turn, queue, question }: Chat): SessionState {
  if (!turn) return queue.length > 0 ? "running" : question ? "waiting" : "idle";
  if (turn.cancelled) return "running";
  const [first] = turn.effects;
  const asks = first && isAsking(first) && !queue.some(({ steer }) => steer);
  const childWaits =
    first && awaitsChild(first) && turn.effects.some(({ child }) => child?.approvals[0] ?? child?.paused);
  return turn.pausedBecause || asks || childWaits ? "waiting" : "running";
}

const titleOf = (chat: Chat): string | null => chat.options.title ?? chat.writtenTitle ?? chat.openingLine;

export function summaryOf(chat: Chat): SessionSummary {
  return {
    id: chat.id,
    agent_id: chat.agentId,
    project_id: chat.options.project_id,
    parent_id: chat.origin.parent?.session_id ?? null,
    source: chat.origin.source ?? "api",
    title: titleOf(chat),
    pinned: chat.options.pinned,
    state: stateOf(chat),
    created_at: chat.createdAt,
    updated_at: chat.updatedAt,
  };
}

export function statusOf(chat: Chat): SessionStatus {
  const { turn, context, error, question, plan, todos, goal } = chat;
  const effects = turn?.effects ?? [];
  const asked = effects.flatMap(
    ({ approval, child }) => child?.approvals ?? (approval && !approval.answer ? [approval.request] : []),
  );
  return {
    title: titleOf(chat),
    notice:
      turn?.pausedBecause ??
      turn?.delay?.error.message ??
      effects.find(({ child }) => child?.paused)?.child?.paused ??
      (turn?.compacting ? "Summarizing earlier messages to make room." : null),
    error,
    approvals: turn?.cancelled ? [] : asked,
    question,
    plan,
    todos,
    goal,
    running: effects
      .filter(({ starts }) => starts > 0)
      .map(({ id, call, child }) => ({ id, call_id: call.id, session_id: child?.session_id ?? null })),
    context: context.window === null ? null : { tokens: tokensOf(context), window: context.window },
  };
}

/** The fields that differ, or undefined if none does. */
export function statusChange(before: Chat | null, after: Chat): Partial<SessionStatus> | undefined {
  const was: Record<string, unknown> = before ? statusOf(before) : {};
  const changed = Object.entries(statusOf(after)).filter(
    ([name, value]) => value !== was[name] && JSON.stringify(value) !== JSON.stringify(was[name]),
  );
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

export function choicesOf({ id, agentId, options, origin }: Chat): TurnChoices {
  const { parent, source, granted, audience, team } = origin;
  return { ...options, agent_id: agentId, session_id: id, parent, source, granted, audience, team };
}
