import type { SessionSummary } from "../../contracts/sessions.ts";

const dayMs = 86_400_000;

/** Groups chats, which come newest first, under the day of their last activity. */
export function groupByDay(sessions: SessionSummary[], now: Date): [string, SessionSummary[]][] {
  return [...Map.groupBy(sessions, (session) => dayLabel(new Date(session.updated_at), now))];
}

function dayLabel(date: Date, now: Date): string {
  // Rounded, because a day on which the clocks change is not 24 hours long.
  const daysAgo = Math.round((midnight(now) - midnight(date)) / dayMs);
  if (daysAgo <= 0) return "Today";
  if (daysAgo === 1) return "Yesterday";
  if (daysAgo < 7) return date.toLocaleDateString("en", { weekday: "long" });
  return date.toLocaleDateString("en", { month: "long", year: "numeric" });
}

function midnight(date: Date): number {
  return new Date(date).setHours(0, 0, 0, 0);
}
