/** This machine's time zone, and changes of its clock. workerd knows only UTC, and its alarms do not count a sleep. */
const lookMs = 10_000;
const jumpMs = 1000;

export function timeZone(): string {
  // Node keeps the zone that it first saw, until this variable is touched.
  if (process.env.TZ === undefined) delete process.env.TZ;
  return Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
}

/** Calls back after the machine has slept, its clock has been set, or its zone has changed, with how far it moved. */
export function watchClock(changed: (byMs: number) => void): { close(): void } {
  // The monotonic clock stands still in a sleep on Linux. Elsewhere the interval itself is late.
  const read = (): { wall: number; steady: number; zone: string } => ({
    wall: Date.now(),
    steady: performance.now(),
    zone: timeZone(),
  });
  let before = read();
  const timer = setInterval(() => {
    const now = read();
    const [passed, counted] = [now.wall - before.wall, now.steady - before.steady];
    if (Math.abs(passed - counted) > jumpMs || passed > 2 * lookMs || now.zone !== before.zone)
      changed(passed - counted);
    before = now;
  }, lookMs).unref();
  return { close: () => clearInterval(timer) };
}
