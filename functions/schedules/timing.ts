/** When a schedule is due. Times are in milliseconds. */
import { Cron } from "croner";
import cronstrue from "cronstrue";
import { describeDuration, parseDuration } from "../../contracts/duration.ts";
import { invalidField, RoostError } from "../../contracts/errors.ts";
import type { TimingFields } from "../../contracts/schedules.ts";

/** One of the first three is set. An interval counts from `since`. */
export interface Timing {
  cron: string | null;
  at: number | null;
  every: number | null;
  since: number;
  timezone: string | null;
}

const longestInterval = 10 * 366 * 86_400;

const cronOf = (pattern: string, timezone: string): Cron => new Cron(pattern, { timezone, sloppyRanges: true });

/** Each time after a moment, in order. `machine` is the zone of a timing that names none. */
export function* timesAfter(timing: Timing, machine: string, after: number): Generator<number, undefined> {
  const { cron, at, every, since, timezone } = timing;
  if (at !== null && at > after) yield at;
  if (every !== null) {
    const step = every * 1000;
    for (let count = Math.max(Math.floor((after - since) / step), 0) + 1; ; count++) yield since + count * step;
  }
  if (cron === null) return;
  const pattern = cronOf(cron, timezone ?? machine);
  for (let next = pattern.nextRun(new Date(after)); next; next = pattern.nextRun(next)) yield next.getTime();
}

export const nextTime = (timing: Timing, machine: string, after: number): number | null =>
  timesAfter(timing, machine, after).next().value ?? null;

/** The last time up to a moment, given an earlier one. It looks back ever further, so a long sleep costs little. */
export function lastTime(timing: Timing, machine: string, known: number, until: number): number {
  for (let span = 1000; ; span *= 4) {
    const from = Math.max(until - span, known);
    let last: number | undefined;
    for (const time of timesAfter(timing, machine, from)) {
      if (time > until) break;
      last = time;
    }
    if (last !== undefined || from === known) return last ?? known;
  }
}

export function checkZone(timezone: string): string {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: timezone }).resolvedOptions();
    // Its letter case is mended, but an alias is not replaced by a name that the owner may not know.
    return timeZone.toLowerCase() === timezone.toLowerCase() ? timeZone : timezone;
  } catch {
    throw invalidField("timezone", `"${timezone}" is not a time zone. Give an IANA name, such as Europe/Madrid.`);
  }
}

/** An ISO time, which is in `zone` unless it has an offset. */
export function momentIn(text: string, zone: string): number {
  if (/(Z|[+-]\d\d:\d\d)$/.test(text)) return Date.parse(text);
  const seconds = new Date(`${text}Z`).toISOString().slice(0, 19);
  return new Cron(seconds, { timezone: zone }).getOnce()?.getTime() ?? Number.NaN;
}

function checkCron(written: string, zone: string, after: number): string {
  const cron = written.replace(/\s+/g, " ");
  const example = 'Write minute, hour, day, month and weekday, such as "0 8 * * MON-FRI".';
  // The library would take it for a date.
  if (cron.includes(":")) throw invalidField("cron", `"${cron}" is not a cron expression. ${example}`);
  let next: Date | null;
  try {
    next = cronOf(cron, zone).nextRun(new Date(after));
  } catch (error) {
    const why = (error as Error).message.replace(/^CronPattern: |\.$/g, "");
    throw invalidField("cron", `"${cron}" is not a cron expression: ${why}. ${example}`);
  }
  if (!next) throw invalidField("cron", `"${cron}" names a date that never comes. Check its day, month and year.`);
  return cron;
}

function checkInterval(written: string | number): number {
  const seconds = typeof written === "number" ? written : parseDuration(written);
  if (seconds === undefined) {
    throw invalidField("every", `"${written}" is not an interval. Write it as "15m", "1h30m" or "2 days".`);
  }
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= longestInterval) return seconds;
  throw invalidField("every", "An interval is a whole number of seconds, from one second to ten years.");
}

/** Refuses a timing that would never be due after `now`. */
export function checkTiming(fields: TimingFields, machine: string, now: number): Timing {
  const given = (["cron", "at", "every"] as const).filter((name) => (fields[name] ?? null) !== null);
  if (given.length !== 1) {
    const had = given[0] ? `, not ${given.join(" and ")}` : "";
    throw new RoostError("invalid_request", `Say when it runs, with one of cron, at and every${had}.`, {
      param: given[1] ?? "cron",
    });
  }
  const timezone = fields.timezone ? checkZone(fields.timezone) : null;
  const zone = timezone ?? machine;
  const at = fields.at ? momentIn(fields.at, zone) : null;
  if (at !== null && !(at > now)) {
    throw invalidField("at", `${fields.at} is in the past. It is now ${describeMoment(now, zone)} in ${zone}.`);
  }
  const cron = fields.cron ? checkCron(fields.cron, zone, now) : null;
  const every = given[0] === "every" ? checkInterval(fields.every ?? "") : null;
  return { cron, at, every, timezone, since: now };
}

export function describeMoment(at: number, timeZone: string): string {
  return new Date(at).toLocaleString("en-GB", { timeZone, dateStyle: "full", timeStyle: "short" });
}

export function describeTiming({ cron, at, every, timezone }: Timing, machine: string): string {
  if (every !== null) return `Every ${describeDuration(every).replace(/^1 (\w+)$/, "$1")}`;
  const zone = timezone ? ` (${timezone})` : "";
  if (at !== null) return `Once, on ${describeMoment(at, timezone ?? machine)}${zone}`;
  const words = cronstrue.toString(cron ?? "", { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  if (!/^(At|Every) /.test(words)) return `By the cron expression ${cron}${zone}`;
  return `${/^At [\d:]+((, | and )[\d:]+)*$/.test(words) ? `${words}, every day` : words.replace(", only on", ", on")}${zone}`;
}
