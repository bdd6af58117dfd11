import { beforeAll, expect, test } from "vitest";
import { openPage } from "../support/browser.ts";
import { startServer } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { answers, button, messageBox, scriptModel, send, signIn, turnEnded } from "./app.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
let elsewhere: string;
const reachedElsewhere: string[] = [];
beforeAll(async () => {
  roost = await startRoost();
  elsewhere = await startServer((request, response) => {
    reachedElsewhere.push(request.url);
    response.end();
  });
});

const expectedErrors = /status of 401/;

test("a link signs one browser in, and tells the next how to get its own", async () => {
  const { url } = await roost.api("POST", "/sign-in-links");
  await messageBox(await openPage(url)).waitFor();
  const second = await openPage(url, { expectedErrors });
  await second.getByRole("heading", { name: "That link was used or has expired" }).waitFor();
  expect(await second.getByRole("main").innerText()).toContain("roost ui");
});

test("signing out lasts", async () => {
  const page = await signIn(roost, { expectedErrors });
  await button(page, "Preferences").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await button(page, "Sign out").click();
  await page.getByRole("heading", { name: "Sign in to Roost" }).waitFor();
  await page.reload();
  expect(await page.getByRole("heading").innerText()).toBe("Sign in to Roost");
});

test("a query parameter that names another server sends nothing there", async () => {
  await scriptModel(roost, () => ["Still here"]);
  const page = await signIn(roost);
  const query = new URLSearchParams(["server", "api", "url", "host", "base_url"].map((name) => [name, elsewhere]));
  await page.goto(`${roost.url}/ui?${query}`);
  await send(page, "Where does this go?");
  await page.getByText("Still here").waitFor();
  expect(reachedElsewhere).toEqual([]);
});

test("markup, script links and remote images in an answer or a title stay inert", async () => {
  const markup = `<img src="${elsewhere}/a.png" onerror="window.ran=1">`;
  const hostile = [
    "<script>window.ran=1</script>",
    markup,
    `Inline <iframe src="${elsewhere}"></iframe> <a href="javascript:window.ran=1">anchor</a>`,
    "[plain](javascript:window.ran=1) [coded](jav&#x61;script:window.ran=1) <javascript:window.ran=1>",
    "[data](data:text/html,hello) [own](/sign-in?code=x) [defined][bad]",
    "[bad]: javascript:window.ran=1",
    `![tracker](${elsewhere}/b.png)`,
    `[honest](${elsewhere}/page)`,
  ];
  await scriptModel(roost, () => hostile.map((block) => `${block}\n\n`));
  const page = await signIn(roost);
  await send(page, markup);
  await turnEnded(page);

  expect(await answers(page).innerText()).toContain("<script>window.ran=1</script>");
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toBe(markup);
  const links = await answers(page)
    .locator("a")
    .evaluateAll((anchors) => anchors.map((anchor) => anchor.href));
  expect(links).toEqual([`${elsewhere}/b.png`, `${elsewhere}/page`]);
  expect(await page.locator("#root :is(img, iframe, script)").count()).toBe(0);
  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(reachedElsewhere).toEqual([]);
});
