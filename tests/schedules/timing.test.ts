import { CronExpressionParser } from "cron-parser";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeDuration, parseDuration } from "../../contracts/duration.ts";
import { checkTiming, describeTiming, lastTime, timesAfter } from "../../functions/schedules/timing.ts";

const zones = [
  ...["Europe/Madrid", "Europe/Dublin", "America/New_York", "America/Santiago", "America/Havana", "America/St_Johns"],
  ...["Australia/Lord_Howe", "Pacific/Chatham", "Africa/Cairo", "Africa/Casablanca", "Asia/Beirut"],
];
const [hour, day] = [3_600_000, 86_400_000];
const formats = new Map(
  zones.map((timeZone) => [timeZone, new Intl.DateTimeFormat("sv", { timeZone, timeZoneName: "longOffset" })]),
);
const localDay = (zone, at) => formats.get(zone).format(at).slice(0, 10);
const offset = (zone, at) => formats.get(zone).format(at).slice(10);
const changesIn = (zone) =>
  Array.from({ length: 730 }, (_, nth) => Date.UTC(2027, 0, nth)).filter(
    (at) => offset(zone, at) !== offset(zone, at + day),
  );
const beforeAChange = fc
  .tuple(fc.constantFrom(...zones.flatMap((zone) => changesIn(zone).map((at) => [zone, at]))), fc.nat(4 * 1440))
  .map(([[zone, at], minutes]) => ({ zone, after: at - day - minutes * 60_000 }));

function field(least, most) {
  const one = fc.integer({ min: least, max: most });
  const sorted = (length) =>
    fc.uniqueArray(one, { minLength: length, maxLength: length }).map((all) => all.sort((a, b) => a - b));
  const step = fc.integer({ min: 2, max: Math.min(most, 20) }).map((size) => `*/${size}`);
  return fc.oneof(
    one.map(String),
    sorted(2).map((ends) => ends.join("-")),
    sorted(3).map(String),
    step,
  );
}
const orAny = (some) => fc.oneof(fc.constant("*"), some);
const days = fc.oneof(
  fc.constant("* * *"),
  field(0, 6).map((weekday) => `* * ${weekday}`),
  fc.tuple(fc.oneof(field(1, 28), fc.constant("L")), orAny(field(1, 12))).map((both) => `${both.join(" ")} *`),
);
const anyCron = fc.tuple(field(0, 59), orAny(field(0, 23)), days).map((fields) => fields.join(" "));
const ours = (cron, timezone, after, count) => [
  ...timesAfter(checkTiming({ cron, timezone }, "UTC", after), "UTC", after).take(count),
];

test("next times agree with cron-parser across changes of the clock, outside the hours that are changed", async () => {
  let compared = 0;
  await fc.assert(
    fc.property(anyCron, beforeAChange, (cron, { zone, after }) => {
      const mine = ours(cron, zone, after, 40);
      const theirs = CronExpressionParser.parse(cron, { tz: zone, currentDate: after }).take(60);
      // The two libraries choose differently for a time that is skipped or repeated.
      const comparable = (at) =>
        at <= Math.min(mine.at(-1), theirs.at(-1).getTime()) &&
        offset(zone, at - 2 * hour) === offset(zone, at + 2 * hour);
      expect(mine.filter(comparable)).toEqual(theirs.map((date) => date.getTime()).filter(comparable));
      expect(mine.every((at, nth) => at > (mine[nth - 1] ?? after))).toBe(true);
      compared += mine.filter(comparable).length;
    }),
    { seed: 8, numRuns: 80 },
  );
  expect(compared).toBeGreaterThan(2500);
});

test("a daily job runs exactly once on each day, also at a time that the clock skips or repeats", async () => {
  await fc.assert(
    fc.property(fc.nat(59), fc.constantFrom(0, 1, 2, 3, 23), beforeAChange, (minute, at, { zone, after }) => {
      const times = ours(`${minute} ${at} * * *`, zone, after, 9);
      const dates = times.map((time) => Date.parse(localDay(zone, time)));
      expect(dates).toEqual(dates.map((_, nth) => dates[0] + nth * day));
      // Asking again from any moment, as after a restart, finds the same next time.
      for (const [nth, time] of times.slice(0, -1).entries())
        expect(ours(`${minute} ${at} * * *`, zone, time + 50 * 60_000, 1)).toEqual([times[nth + 1]]);
    }),
    { seed: 8, numRuns: 80 },
  );
});

test("the last time before a moment is found without walking a year of seconds", () => {
  const [since, until] = [Date.UTC(2027, 0), Date.UTC(2028, 0, 1, 10, 0, 7, 500)];
  const last = (fields) => new Date(lastTime(checkTiming(fields, "UTC", since), "UTC", since, until)).toISOString();
  expect([{ cron: "* * * * * *" }, { every: 5 }, { cron: "0 6 1 6 *" }].map(last)).toEqual([
    "2028-01-01T10:00:07.000Z",
    "2028-01-01T10:00:05.000Z",
    "2027-06-01T06:00:00.000Z",
  ]);
});

test.for([
  [{ cron: "0 8 * * mon-fri" }, "At 08:00, Monday through Friday"],
  [{ cron: "@daily", timezone: "europe/madrid" }, "At 00:00, every day (Europe/Madrid)"],
  [{ cron: "0 9 * * 1" }, "At 09:00, on Monday"],
  [{ every: "1 hour" }, "Every hour"],
  [{ every: 5400 }, "Every 1 hour 30 minutes"],
  [{ at: "2027-07-01T09:00", timezone: "Asia/Kolkata" }, "Once, on Thursday, 1 July 2027 at 09:00 (Asia/Kolkata)"],
])("%j is described in plain words", ([fields, words]) => {
  expect(describeTiming(checkTiming(fields, "UTC", Date.UTC(2027, 0)), "UTC")).toBe(words);
});

test("a length of time is read as people write it, and nothing else is", async () => {
  const written = ["5400", "90m", "1h30m", "1.5 Hours", "1 hour and 30 mins", "PT1H30M", "every 90 minutes"];
  expect(written.map(parseDuration)).toEqual(written.map(() => 5400));
  expect(["hour", "an hour", "P1D", "P1DT1S"].map(parseDuration)).toEqual([3600, 3600, 86_400, 86_401]);
  for (const text of ["", "soon", "5 bananas", "1 month", "P1M", "-5m", "5m!", "1,5h"])
    expect(parseDuration(text), text).toBeUndefined();
  await fc.assert(
    fc.property(fc.nat(1e8), (seconds) => parseDuration(describeDuration(seconds)) === seconds),
    { seed: 8 },
  );
});
