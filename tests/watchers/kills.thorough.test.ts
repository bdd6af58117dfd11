/** `ROOST_KILLS=50 npm test -- tests/watchers/kills` is the long run. `ROOST_SEED` picks other moments. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { kills, randomBlows, strike } from "../support/kills.ts";
import { eventually } from "../support/roost.ts";
import { call } from "../support/script.ts";
import { startWatching } from "./fixture.ts";

const count = kills ?? 2;

test(`through ${count} kills and a time off, each file is told of exactly once`, {
  timeout: 120_000 + count * 20_000,
}, async () => {
  const world = await startWatching();
  const inbox = await world.watch({ recursive: true });
  let written = 0;
  world.answer = ({ messages }) =>
    messages.at(-1).role === "tool" ? ["Done"] : [call("file_write", { path: `own/${++written}`, content: "Mine" })];
  const dropped = [];
  const drop = (path) => {
    inbox.put(path);
    dropped.push(`added "${path}"`);
  };
  const allTold = () =>
    eventually(async () => {
      const runs = await inbox.runs();
      const told = (await Promise.all(runs.map(inbox.changesIn))).flat();
      return runs.every(({ status }) => status === "succeeded") && told.length >= dropped.length && told;
    });

  for (const [nth, { victim, afterMs }] of (await randomBlows(count)).entries()) {
    drop(`${nth}/before`);
    // The look, the run and its end all fall in this time.
    await sleep(150 + afterMs / 3);
    world.roost = await strike(world.roost, victim);
    await allTold();
  }
  await world.roost.stop("SIGKILL");
  drop("while off");
  world.roost = await world.roost.restart();
  await allTold();
  drop("last");
  expect((await allTold()).sort()).toEqual(dropped.sort());
  const { data: chats } = await world.api("GET", "/sessions?source=watcher&limit=1000");
  expect(chats).toHaveLength(dropped.length);
});
