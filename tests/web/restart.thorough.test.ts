import { expect, test } from "vitest";
import { startRoost } from "../support/roost.ts";
import { answers, button, messageBox, scriptModel, send, signIn, turnEnded } from "./app.ts";

test("after a crash in mid-answer each page says so and recovers by itself, with one answer, still signed in", async () => {
  const roost = await startRoost();
  const { requests } = await scriptModel(roost, async function* (_body, { closed }) {
    if (requests.length > 1) return yield "The whole answer";
    yield "Half of";
    await closed;
  });
  const page = await signIn(roost, {
    serviceWorkers: "allow",
    expectedErrors: /net::ERR_|status of 503|WebSocket|dynamically imported|preload CSS/,
  });
  const banner = page.getByRole("status").filter({ hasText: "Reconnecting" });
  await send(page, "Hello");
  await page.getByText("Half of").waitFor();

  const wandering = await page.context().newPage();
  await wandering.goto(`${roost.url}/ui/`);
  await messageBox(wandering).waitFor();
  await page.evaluate(() => navigator.serviceWorker.ready);

  await roost.stop("SIGKILL");
  await banner.waitFor();
  await wandering.getByRole("link", { name: "Agents", exact: true }).click();
  await wandering.getByRole("heading", { name: "This page could not be loaded" }).waitFor();
  const late = await page.context().newPage();
  await late.goto(`${roost.url}/ui/projects`);
  await late.getByRole("heading", { name: "Roost is not running" }).waitFor();
  await messageBox(page).fill("Typed in the dark");
  await roost.restart();
  await banner.waitFor({ state: "detached" });
  await turnEnded(page);
  expect(await answers(page).allInnerTexts()).toEqual([expect.stringMatching(/^The whole answer/)]);

  await button(wandering, "New agent").waitFor();
  await button(late, "New project").waitFor();

  await page.reload();
  await page.getByText("The whole answer").waitFor();
  expect(await messageBox(page).inputValue()).toBe("Typed in the dark");
});
