import { expect, test } from "vitest";
import { startAway } from "../schedules/fixture.ts";
import { runRoost } from "../support/roost.ts";

const world = await startAway();
const told = async (...args) => {
  const { stdout, stderr } = await runRoost(args, { home: world.roost.home });
  return stdout + stderr;
};

test("a schedule is made in plain words, run, changed and deleted", async () => {
  const when = ["--weekly", "weekdays", "--at", "8am", "--timezone", "europe/madrid"];
  expect(await told("schedules", "add", "Briefing", ...when, "--allow", "npm test", "Brief", "me")).toMatch(
    /At 08:00, Monday through Friday \(Europe\/Madrid\).*only read \(auto\), npm test.*Brief me/s,
  );
  expect(await told("schedules", "run", "briefing")).toContain("Started.");
  const [{ id }] = (await world.api("GET", "/schedules")).data;
  await world.runsAre(id, ["succeeded"]);
  expect(await told("schedules", "runs", "briefing")).toMatch(/Done +\w{8} +Started by you/);
  expect(await told("schedules", "edit", "briefing", "--at", "9")).toContain("At 09:00, Monday through Friday");
  expect(await told("schedules", "edit", "briefing", "--daily")).toContain("At 09:00, every day");
  expect(await told("schedules", "edit", "briefing", "--yearly", "30 Feb", "--at", "9")).toContain("never comes");
  expect(await told("schedules", "edit", "briefing", "--monthly", "last", "--at", "17:30")).toMatch(
    /At 17:30, on the last day of the month \(Europe\/Madrid\).*npm test/s,
  );
  expect(await told("schedules", "rm", "briefing")).toBe("Deleted Briefing.\n");
});

test("an agent's tables are written only when that is asked for", async () => {
  const sql = "CREATE TABLE birds (name); INSERT INTO birds VALUES (char(27) || '[2Jwren') RETURNING name";
  expect(await told("db", "query", sql)).toContain("This only reads");
  expect(await told("db", "query", "--write", sql)).toBe("name\nwren\n1 changed.\n");
  expect(await told("db")).toContain("CREATE TABLE birds (name); -- rows: 1");
});
