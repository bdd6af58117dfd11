import { test } from "vitest";
import { strike } from "../support/kills.ts";
import { startTeams } from "./fixture.ts";
import { tellStory } from "./story.ts";

const world = await startTeams();

test("three workers finish a dependent plan with one rejection and one conflict, through a SIGKILL, and leave nothing behind", () =>
  tellStory(world, {}, async (team) => {
    await world.when(team, ({ tasks_merged }) => tasks_merged > 0);
    world.roost = await strike(world.roost, "both");
  }));
