import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { call } from "../support/script.ts";
import { playing, processesIn, repository, task, write } from "./fixture.ts";

/**
 * Three workers side by side, of whom two change the same line and one is rejected, and a task that needs all three.
 * `meddle(team)` runs while they work.
 */
export async function tellStory(world, fields, meddle) {
  const repo = repository({ "stock.txt": "bread\n", "notes.txt": "mine\n" });
  repo.write("notes.txt", "not committed\n");
  const first = repo.git("rev-parse", "HEAD");
  const begun = new Set();
  const together = Promise.withResolvers();
  const meeting = (id, step) => async () => {
    if (begun.add(id).size === 3) together.resolve();
    await together.promise;
    return step;
  };
  const stocking = (id) => (asked) =>
    asked.includes("cannot be merged")
      ? [call("file_read", { path: "stock.txt" }), write("stock.txt", "bread\neggs\nmilk\n")]
      : [meeting(id, write("stock.txt", `bread\n${id}\n`))];
  const { id: _id, ...total } = task("total");
  world.answer = playing({
    plan: [task("eggs"), task("milk"), task("prices"), { ...total, after: [1, 2, 3] }],
    workers: {
      eggs: stocking("eggs"),
      milk: stocking("milk"),
      prices: (asked) =>
        asked.includes("Nothing is free")
          ? [write("prices.txt", "2\n")]
          : [
              meeting("prices", write("prices.txt", "0\n")),
              call("shell_run", { command: "sleep 600", background: true }),
            ],
    },
    review: (asked) => [/^\+0$/m.test(asked) ? "Nothing is free.\nREJECT" : "It does that.\nACCEPT"],
  });
  const made = await world.team(repo, { ...fields, allow: ["shell_run"] });
  await meddle(made);
  const team = await world.when(made, "closed", 120_000);

  const passed = (commit) => (fields.check ? { commit, exit_code: 0 } : null);
  expect(team).toMatchObject({ status: "completed", tasks_merged: 4, last_check: passed(team.head) });
  const setbacks = team.tasks.flatMap((one) => one.setbacks.map(({ kind }) => kind));
  expect(setbacks.toSorted()).toEqual(["conflict", "rejected"]);
  for (const { session_id, setbacks, evidence } of team.tasks) {
    // One message to begin it, and one for each time that it went back.
    expect(await world.asked(session_id)).toHaveLength(1 + setbacks.length);
    const { commit, check, verdict } = evidence.at(-1);
    expect({ check, verdict }).toMatchObject({ check: passed(commit), verdict: { accept: true } });
    expect(repo.git("log", "--merges", "--format=%P", team.branch)).toContain(commit);
  }
  expect(await world.asked(team.session_id)).toHaveLength(6);
  const chats = (await world.api("GET", "/sessions?source=team&limit=1000")).data;
  expect(chats.filter(({ created_at }) => created_at >= team.created_at)).toHaveLength(5);
  expect(repo.git("rev-list", "--first-parent", "--count", team.branch)).toBe("5");
  expect(repo.git("show", `${team.tasks[3].evidence[0].base}:stock.txt`)).toBe("bread\neggs\nmilk");
  expect(repo.git("show", `${team.branch}:prices.txt`, `${team.branch}:total.txt`)).toBe("2\ntotal");
  expect(repo.git("log", "-p", team.branch)).not.toContain("<<<<<<<");

  expect(world.worktrees()).toEqual([]);
  expect(processesIn(world.root)).toEqual([]);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(repo.branches()).toEqual(["main", team.branch]);
  repo.git("fsck", "--strict");
  expect([repo.git("rev-parse", "HEAD"), repo.git("status", "--short")]).toEqual([first, " M notes.txt"]);
  expect(readFileSync(join(repo.folder, "notes.txt"), "utf8")).toBe("not committed\n");
  const told = (await world.notifications()).filter(({ id }) => id.startsWith(team.id));
  expect(told.map(({ title }) => title)).toEqual(["“Grow it” is done"]);
}
