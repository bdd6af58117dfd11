import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { kills, randomBlows, strike } from "../support/kills.ts";
import { startTeams } from "./fixture.ts";
import { tellStory } from "./story.ts";

const world = await startTeams();

test("teams end the same, wherever SIGKILLs fall", { timeout: 3_600_000 }, async () => {
  const blows = await randomBlows(kills ?? 20);
  let teams = 0;
  for (; blows[0]; teams++) {
    await tellStory(world, { check: "grep -q bread stock.txt" }, async ({ id }) => {
      while (blows[0] && !(await world.api("GET", `/teams/${id}`)).closed) {
        const { victim, afterMs } = blows.pop();
        await sleep(afterMs);
        world.roost = await strike(world.roost, victim);
      }
    });
  }
  expect(teams).toBeGreaterThan(0);
  console.log(`${teams} teams went through ${kills ?? 20} kills.`);
});
