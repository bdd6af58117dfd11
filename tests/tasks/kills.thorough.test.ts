/** `ROOST_KILLS=50 npm test -- tests/tasks/kills` is the long run. `ROOST_SEED` picks other moments. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startAway } from "../schedules/fixture.ts";
import { startChat, viewWhen } from "../support/chats.ts";
import { kills, randomBlows, strike } from "../support/kills.ts";
import { eventually } from "../support/roost.ts";
import { shell } from "../support/script.ts";
import { step, taskWhen, working, workshop } from "./fixture.ts";

const count = kills ?? 3;
const titles = ["a", "b", "c"];

test(`through ${count} kills, each step is sent once, each result is posted once, and downtime is free`, {
  timeout: 120_000 + count * 15_000,
}, async () => {
  const world = await startAway();
  world.answer = working(...titles.map((title) => step(title, shell(`echo ${title} >> ledger`))));
  const session_id = await startChat(world.roost);
  const made = [];
  let struck = 0;
  for (const { victim, afterMs } of await randomBlows(count)) {
    const { work, ledger } = workshop();
    const goal = `Job ${made.length}`;
    made.push({ ledger, ...(await world.api("POST", "/tasks", { goal, ...work, from: { session_id } })) });
    await sleep(afterMs / 2);
    struck += world.sql("SELECT 1 FROM tasks WHERE status != 'completed'")[0] ? 1 : 0;
    if (victim === "host") {
      await world.roost.stop("SIGKILL");
      // As if it had been off for a day, which is far over each task's budget.
      world.sql("UPDATE tasks SET counted_to = counted_to - 86400000");
    }
    world.roost = await strike(world.roost, victim);
  }

  let unknown = 0;
  for (const { id, ledger } of made) {
    const task = await taskWhen(world, id, "completed");
    const { messages } = await world.api("GET", `/sessions/${task.session_id}`);
    expect(messages.filter(({ role }) => role === "user").map(({ client_id }) => client_id)).toEqual(
      titles.map((_, at) => `step ${at + 1} attempt 1`),
    );
    const outcomes = messages.filter(({ tool }) => tool === "shell_run").map(({ outcome }) => outcome);
    expect(outcomes).toHaveLength(titles.length);
    expect(ledger()).toEqual(titles.filter((title, at) => outcomes[at] === "succeeded" || ledger().includes(title)));
    unknown += outcomes.filter((outcome) => outcome !== "succeeded").length;
  }
  await eventually(() => !world.sql("SELECT 1 FROM tasks WHERE report IS NOT NULL")[0]);
  const { messages } = await viewWhen(world.roost, session_id, () => true);
  expect(messages.map(({ view }) => view.id).sort()).toEqual(made.map(({ id }) => id).sort());
  expect(await world.notifications()).toHaveLength(count);
  console.log(`${count} tasks, ${struck} kills with one unfinished, ${unknown} commands of unknown outcome`);
});
