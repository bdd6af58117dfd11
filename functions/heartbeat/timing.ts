import { parseDuration } from "../../contracts/duration.ts";
import { invalidField, toRoostError } from "../../contracts/errors.ts";
import type { HeartbeatSettings } from "../../contracts/heartbeat.ts";
import { checkTiming, nextTime, type Timing } from "../schedules/index.ts";
import type { CheckRow } from "./tables.ts";

/** An interval counts from `since`. */
export function timingOf(schedule: string, zone: string, since: number): Timing {
  const written = schedule.replace(/^(?=(hourly|daily|weekly|monthly|yearly)$)/i, "@");
  const isCron = parseDuration(written) === undefined;
  // Every check has a next time, which one for certain years would run out of.
  if (isCron && /^(\S+\s+){6}\d[\d,/-]*$/.test(written)) {
    throw invalidField("schedule", "A check repeats without end. Leave out the year, or make a schedule.");
  }
  try {
    return checkTiming(isCron ? { cron: written } : { every: written }, zone, since);
  } catch (error) {
    throw invalidField("schedule", `${toRoostError(error).message} An interval such as "2h" will do too.`);
  }
}

/** That moment if it is within the hours, and otherwise when they next begin. They may span midnight. */
export function withinHours(hours: HeartbeatSettings["active_hours"], zone: string, at: number): number {
  if (!hours) return at;
  const { from, to } = hours;
  const time = new Date(at).toLocaleTimeString("sv", { timeZone: zone });
  if (from < to ? time >= from && time < to : time >= from || time < to) return at;
  const cron = `${from.split(":").toReversed().join(" ")} * * *`;
  return nextTime(checkTiming({ cron }, zone, at), zone, at) ?? at;
}

/** It is never stored, so it follows the zone and the hours when they change. */
export function dueTime({ schedule, looked_at }: CheckRow, { active_hours }: HeartbeatSettings, zone: string): number {
  const next = nextTime(timingOf(schedule, zone, looked_at), zone, looked_at);
  return withinHours(active_hours, zone, next ?? looked_at);
}
