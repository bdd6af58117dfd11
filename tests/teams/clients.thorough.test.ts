import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { runRoost } from "../support/roost.ts";
import { shell } from "../support/script.ts";
import { button, manage, signIn } from "../web/app.ts";
import { audit } from "../web/axe.ts";
import { playing, repository, startTeams, task, write } from "./fixture.ts";

const world = await startTeams();

test("in the app, a team is planned, edited, followed on its board, reviewed and brought home", async () => {
  const repo = repository();
  await world.api("PATCH", "/agents/default", { working_folder: repo.folder });
  world.answer = playing({
    plan: [task("Eggs"), task("Milk"), { ...task("Total"), after: [1, 2] }],
    workers: {
      eggs: (asked) => [write("eggs.txt", asked.includes("A dozen") ? "12 eggs\n" : "6 eggs\n")],
      milk: () => [shell("echo milk > milk.txt")],
    },
  });
  // The page hears of the deletion before it has left.
  const page = await signIn(world.roost, { expectedErrors: /404/ });
  await manage(page, "Teams");
  await button(page, "New team").click();
  await page.getByLabel("Goal").fill("Stock the shop");
  await page.getByLabel("Dry run").check();
  await page.getByLabel("Reviewer").selectOption("owner");
  await page.getByLabel("Check", { exact: true }).fill("cat *.txt");
  await audit(page, "A new team");
  await button(page, "Create").click();

  const card = (lane, name) => page.getByRole("region", { name: lane, exact: true }).getByRole("button", { name });
  await card("To do", /^Total/).click();
  await button(page, "Edit").click();
  await page.getByLabel("Title").fill("Add <b>up</b>");
  await button(page, "Save").click();
  await card("To do", "Add <b>up</b>").waitFor();
  await button(page, "Start").click();

  await card("Review", /Eggs Needs you/).click();
  await page.getByText("6 eggs").last().waitFor();
  await button(page, "Allow").waitFor();
  await audit(page, "A board");
  await button(page, "Reject").click();
  await page.getByLabel("What should change").fill("A dozen");
  await button(page, "Send it back").click();
  await button(page, "Allow").click();
  for (const name of [/Eggs Needs you · round 2/, /Milk Needs you/, /up<\/b> Needs you/]) {
    await card("Review", name).click();
    await page.getByRole("button", { name: /^Accept / }).click();
  }
  await page.getByText("3 of 3 tasks merged").waitFor();
  await button(page, "Delete team").waitFor();
  await button(page, "Bring it home").click();
  await button(page, "Merge it").click();
  await page.getByText("Brought home into main.").waitFor();
  await audit(page, "A team that is done");
  expect(repo.git("show", "main:eggs.txt")).toBe("12 eggs");
  await button(page, "Delete team").click();
  await button(page, "Delete").click();
  await page.getByText("No teams yet.").waitFor();
  expect(repo.branches()).toEqual(["main"]);
});

test("in a terminal, a plan is printed, edited, followed, reviewed and brought home", async () => {
  const repo = repository();
  const teams = (...args) => runRoost(["teams", ...args], { home: world.roost.home });
  world.answer = playing({ plan: [task("eggs")] });
  const planned = await teams("add", "--dry-run", "--name", "Shop", "-f", repo.folder, "Stock", "the", "shop");
  expect(planned.stdout).toMatch(/To do +eggs.*roost teams start/s);
  const shown = JSON.parse((await teams("show", "Shop", "--json")).stdout);
  const file = join(temporaryFolder(), "plan.json");
  writeFileSync(file, JSON.stringify({ ...shown, tasks: [...shown.tasks, task("milk", "eggs")] }));
  await teams("start", "Shop", "--plan", file, "--reviewer", "owner");
  await world.when(shown, "waiting");
  expect((await teams("diff", "Shop", "eggs")).stdout).toContain("+eggs");
  expect((await teams("accept", "Shop", "eggs", "--commit", shown.base)).stderr).toContain("Review that commit");
  await teams("accept", "Shop", "eggs");
  await teams("edit", "Shop", "--reviewer", "orchestrator");
  expect(await teams("follow", "Shop")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("2 of 2 tasks merged"),
  });
  expect((await teams("bring-home", "Shop")).stdout).toContain("It was merged into main.");
  expect(repo.git("ls-files")).toBe("README.md\neggs.txt\nmilk.txt");
  expect((await teams("rm", "Shop")).stdout).toMatch(/^Deleted \w+\.\n$/);
});
