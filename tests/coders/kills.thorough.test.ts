import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { say, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { kills, randomBlows, strike } from "../support/kills.ts";
import { eventually } from "../support/roost.ts";
import { script } from "../support/script.ts";
import { playing, processesIn, repository, startTeams, task } from "../teams/fixture.ts";
import { addTestCoder } from "./set-up.ts";

const world = await startTeams();

test("no prompt reaches an agent twice, wherever SIGKILLs fall", { timeout: 3_600_000 }, async () => {
  const { threads } = await addTestCoder(world.roost, "steady");
  const folder = temporaryFolder();
  const { id } = await world.api("POST", "/sessions", { backend: "steady", working_folder: folder });
  for (const [at, { victim, afterMs }] of (await randomBlows(kills ?? 20)).entries()) {
    const writes = ["a", "b", "c", "d"].map((name) => ({ write: "log", text: `${at}${name}\n` }));
    await say(world.roost, id, script(...writes, `Turn ${at}.`));
    await sleep(afterMs);
    world.roost = await strike(world.roost, victim);
    const { error, messages } = await whenIdle(world.roost, id);
    if (error) expect([victim === "workerd", error.param]).toEqual([false, "delivery"]);
    else expect(messages.at(-1).text).toBe(`Turn ${at}.`);
  }
  const sent = threads().flatMap((prompts) =>
    prompts.map((text) => /Turn \d+/.exec(text.split("</conversation>").at(-1))[0]),
  );
  const written = existsSync(join(folder, "log")) ? readFileSync(join(folder, "log"), "utf8").split("\n") : [];
  expect([threads().length, sent, written]).toEqual([1, [...new Set(sent)], [...new Set(written)]]);
});

test("a team's workers may be coding agents, and leave no process", async () => {
  await addTestCoder(world.roost, "worker");
  const repo = repository();
  const doing = (id, ...after) => ({
    ...task(id, ...after),
    instructions: script({ write: `${id}.txt`, text: id }, { daemon: true }, "Written."),
  });
  world.answer = playing({});
  const made = await world.team(repo, { backend: "worker", tasks: [doing("eggs"), doing("milk", "eggs")] });
  const team = await world.when(made, "closed");
  expect(team).toMatchObject({ status: "completed", tasks_merged: 2 });
  expect(repo.git("show", `${team.head}:milk.txt`)).toBe("milk");
  await eventually(() => processesIn(world.root).length === 0, 5000);
});
