/** `ROOST_KILLS=50 npm test -- tests/schedules/kills` is the long run. `ROOST_SEED` picks other moments. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { kills, randomBlows, strike } from "../support/kills.ts";
import { eventually, onCloudflare } from "../support/roost.ts";
import { script, shell } from "../support/script.ts";
import { startAway } from "./fixture.ts";

const count = kills ?? 5;

test(`through ${count} kills, every due time has exactly one record and at most one run`, {
  // wrangler bundles the worker again at each start.
  timeout: 120_000 + count * (onCloudflare ? 45_000 : 15_000),
}, async () => {
  const world = await startAway();
  const working_folder = temporaryFolder();
  const make = async (name, fields) => ({
    ledger: join(working_folder, name),
    ...(await world.schedule({
      name,
      working_folder,
      allow: ["shell_run"],
      instructions: script(shell(`echo >> ${name}`)),
      ...fields,
    })),
  });
  const schedules = [
    await make("interval", { every: 1 }),
    await make("cron", { cron: "*/2 * * * * *", missed: "all" }),
  ];
  for (const { victim, afterMs } of await randomBlows(count)) {
    await sleep(afterMs);
    world.roost = await strike(world.roost, victim);
  }
  const survived = new Date().toISOString();

  const everyChat = [];
  for (const [nth, { id, name, next_run_at, ledger }] of schedules.entries()) {
    await eventually(async () => (await world.runs(id)).some((run) => run.due_at > survived && run.started_at));
    await world.api("POST", `/schedules/${id}/pause`);
    await eventually(async () => (await world.runs(id)).every(({ status }) => !/queued|running|waiting/.test(status)));
    const runs = await world.runs(id);
    expect(runs.map(({ due_at }) => Date.parse(due_at))).toEqual(
      runs.map((_, at) => Date.parse(next_run_at) + at * (nth + 1) * 1000),
    );

    const outcomes = [];
    for (const { status, session_id } of runs) {
      expect(status).toMatch(session_id ? /succeeded/ : /missed|skipped/);
      if (!session_id) continue;
      const { messages } = await world.api("GET", `/sessions/${session_id}`);
      expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
      outcomes.push(messages[2].outcome);
      everyChat.push(session_id);
    }
    const effects = existsSync(ledger) ? readFileSync(ledger, "utf8").length : 0;
    const certain = outcomes.filter((outcome) => outcome === "succeeded").length;
    expect(effects).toBeGreaterThanOrEqual(Math.max(certain, 1));
    expect(effects).toBeLessThanOrEqual(outcomes.length);
    expect((await world.notifications()).filter(({ title }) => title === name)).toHaveLength(outcomes.length);
    console.log(
      `${name}: ${runs.length} due, ${outcomes.length} ran, ${effects} effects, ${outcomes.length - certain} unknown`,
    );
  }
  const { data: chats } = await world.api("GET", "/sessions?source=schedule&limit=1000");
  expect(chats.map(({ id }) => id).sort()).toEqual(everyChat.sort());
});
