import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { openPage } from "../support/browser.ts";
import { startChat } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { runRoost, startRoost } from "../support/roost.ts";
import { answers, button, command, manage, messageBox, scriptModel, send, signIn, turnEnded, until } from "./app.ts";

const code = `print("${"wide ".repeat(60)}")`;

let roost: Awaited<ReturnType<typeof startRoost>>;
let model: string;
beforeAll(async () => {
  roost = await startRoost();
  ({ model } = await scriptModel(roost, () => [
    `**Fish &amp; chips**\n\n| Bird |\n|---|\n| Wren |\n\n\`\`\`python\n${code}\n\`\`\``,
  ]));
});

const link = (page, name) => page.getByRole("link", { name, exact: true });

test("the sidebar shows where you are, on a page far down its list", async () => {
  const page = await signIn(roost, { viewport: { width: 1200, height: 600 } });
  await page.goto(`${roost.url}/ui/mcp-servers`);
  await until(async () => (await link(page, "MCP servers").boundingBox()).y).toBeLessThan(520);
});

test("the guide ticks off what the server has seen done, is dismissed, and is found again", async () => {
  const page = await signIn(roost);
  const pointer = page.getByRole("link", { name: /^Getting started/ });
  const done = page.getByRole("list", { name: "Steps" }).getByRole("img", { name: "Done" });
  await until(() => pointer.innerText()).toContain("have a first chat");
  await button(page, "Dismiss the guide").click();
  await pointer.waitFor({ state: "detached" });
  expect((await roost.api("GET", "/settings")).show_guide).toBe(false);

  await command(page, "getting started");
  await until(() => done.count()).toBe(1);
  await page.getByLabel("Point new chats").click();
  await button(page, "Choose a folder").click();
  const folder = temporaryFolder();
  await page.getByRole("textbox", { name: "Path" }).fill(folder);
  await button(page, "Choose").click();
  await page.getByRole("button", { name: `Project: ${folder.split("/").at(-1)}` }).waitFor();
  await send(page, "Hello");
  await turnEnded(page);
  await link(page, "New chat").click();
  await until(() => pointer.innerText()).toContain("connect a client");

  await roost.api("POST", "/v1/chat/completions", { model, messages: [{ role: "user", content: "Hi" }] });
  await command(page, "getting started");
  await until(() => done.count()).toBe(4);
});

test("a chat's code is copied, the keyboard renames and deletes it, and its address then offers a new one", async () => {
  const page = await signIn(roost, {
    permissions: ["clipboard-read", "clipboard-write"],
    expectedErrors: /status of 404/,
  });
  const chats = page.getByRole("navigation", { name: "Chats" });
  await send(page, "Plan the garden");
  await chats.getByRole("heading", { name: "Today" }).waitFor();
  await turnEnded(page);
  expect(await answers(page).getByRole("strong").innerText()).toBe("Fish & chips");
  expect(await answers(page).getByRole("cell").innerText()).toBe("Wren");
  await button(page, "Copy code").click();
  await until(() => page.evaluate(() => navigator.clipboard.readText())).toBe(code);
  const address = page.url();

  await button(chats, "Options for Plan the garden").press("Enter");
  await page.getByRole("menuitem", { name: "Rename" }).press("Enter");
  await page.getByRole("textbox", { name: "Name" }).fill("Allotment");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Allotment" }).waitFor();
  await until(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe("Options for Allotment");

  await page.keyboard.press("Enter");
  await page.getByRole("menuitem", { name: "Delete" }).press("Enter");
  await button(page, "Delete").press("Enter");
  await page.getByPlaceholder("What is on your mind?").waitFor();
  await chats.getByRole("link", { name: "Allotment" }).waitFor({ state: "detached" });
  expect((await roost.api("GET", "/sessions")).data.map(({ title }) => title)).not.toContain("Allotment");

  await page.goto(address);
  await page.getByRole("link", { name: "Start a new chat" }).click();
  expect(await messageBox(page).isEditable()).toBe(true);
});

test("the keyboard alone reaches a chat, a setting, every page and a form", async () => {
  const page = await signIn(roost);
  const { keyboard } = page;
  const focused = (target) => target.evaluate((element) => element === document.activeElement);
  async function tabTo(target) {
    await target.waitFor();
    for (let presses = 0; presses < 60 && !(await focused(target)); presses++) await keyboard.press("Tab");
    expect(await focused(target)).toBe(true);
  }

  await tabTo(messageBox(page));
  await keyboard.type("Keys only\n");
  await answers(page).waitFor();
  await keyboard.press("ControlOrMeta+/");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).getByText("Hide the sidebar").waitFor();
  await keyboard.press("Escape");
  await until(() => focused(messageBox(page))).toBe(true);
  await keyboard.press("ControlOrMeta+.");
  await button(page, "Open sidebar").waitFor();
  await keyboard.press("ControlOrMeta+.");

  await command(page, "requests a minute");
  await until(() => focused(page.getByLabel("Requests a minute"))).toBe(true);
  await keyboard.press("ControlOrMeta+A");
  await keyboard.type("77\n");
  await until(async () => (await roost.api("GET", "/access")).requests_per_minute).toBe(77);

  const pages = page.getByRole("navigation", { name: "Manage" });
  for (const name of await pages.getByRole("link").allInnerTexts()) {
    await tabTo(link(pages, name.trim()));
    await keyboard.press("Enter");
    await until(() => page.title()).toBe(`${name.trim()} · Roost`);
  }

  await command(page, "agents");
  await tabTo(button(page, "New agent"));
  await keyboard.press("Enter");
  await keyboard.type("Typist\n");
  await tabTo(page.getByLabel("Description"));
  await keyboard.type("Never points\n");
  await until(async () => (await roost.api("GET", "/agents")).data.at(-1).description).toBe("Never points");

  await command(page, "keys only");
  await answers(page).waitFor();
  await keyboard.press("ControlOrMeta+Shift+O");
  await page.getByPlaceholder("What is on your mind?").waitFor();
});

test("settings are searched, a refusal keeps what was typed, and a page that fails can be tried again", async () => {
  const page = await signIn(roost, { expectedErrors: /status of (400|409)/ });
  await page.keyboard.press("ControlOrMeta+,");
  const search = page.getByRole("searchbox", { name: "Search settings" });
  await search.fill("nothing like it");
  await page.getByText("No setting matches").waitFor();
  await search.fill("origins");
  expect(await page.getByLabel("Default model").count()).toBe(0);
  await page.getByLabel("Allowed origins").fill("not an origin");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").innerText()).toContain("allowed_origins");
  expect(await page.getByLabel("Allowed origins").inputValue()).toBe("not an origin");

  await page.route("**/keys", (route) =>
    route.fulfill({ status: 409, json: { error: { code: "conflict", message: "Not just now." } } }),
  );
  await link(page.getByRole("region", { name: "On other pages" }), "Access").click();
  await page.getByRole("alert").getByText("Not just now.").waitFor();
  await page.unroute("**/keys");
  await button(page, "Try again").click();
  await page.getByText("No keys yet").waitFor();
});

test("quick chat opens from the palette or the terminal, and leads on to the full app", async () => {
  const page = await signIn(roost);
  const [quick] = await Promise.all([page.waitForEvent("popup"), command(page, "quick chat")]);
  await send(quick, "In passing");
  await turnEnded(quick);
  expect(quick.url()).toContain("/ui/quick/chats/");
  expect(await quick.getByRole("complementary", { name: "Sidebar" }).count()).toBe(0);
  const [full] = await Promise.all([
    page.context().waitForEvent("page"),
    button(quick, "Open in the full app").click(),
  ]);
  await full.getByRole("navigation", { name: "Chats" }).getByRole("link", { name: "In passing" }).waitFor();
  await answers(full).waitFor();

  const { stdout } = await runRoost(["ui", "--quick", "--print"], { home: roost.home });
  await button(await openPage(stdout.trim()), "Open in the full app").waitFor();
});

test("at phone width nothing spills sideways, and the sidebar is a drawer that tells of the inbox", async () => {
  const page = await signIn(roost, { viewport: { width: 360, height: 740 } });
  await send(page, "On the move");
  await turnEnded(page);
  const spill = (box) => box.evaluate((element) => element.scrollWidth - element.clientWidth);
  expect(await spill(page.locator("html"))).toBe(0);
  expect(await spill(page.getByRole("region", { name: "Conversation" }))).toBe(0);

  await scriptModel(roost, () => [{ status: 400, error: "No such luck" }]);
  await startChat(roost, {}, "Fail elsewhere");
  await until(() => button(page, "Open sidebar").getAttribute("aria-description")).toBe("1 new in the inbox");
  await button(page, "Open sidebar").click();
  await page.keyboard.press("ControlOrMeta+Shift+O");
  await button(page, "Open sidebar").click();
  await manage(page, "Models");
  await page.getByRole("textbox", { name: "Model source" }).waitFor();
  expect(await page.getByRole("dialog").count()).toBe(0);
  expect(await spill(page.locator(".page-scroll"))).toBe(0);
});

test("the first screen needs under 300 KB of compressed script, and Chromium can install it", async () => {
  const page = await signIn(roost, { wholeBrowser: true });
  await page.waitForLoadState("networkidle");
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const scripts = loaded.filter((url) => url.endsWith(".js"));
  const sizes = await Promise.all(scripts.map(async (url) => gzipSync(await (await fetch(url)).bytes()).length));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  // React alone is more than the floor, so a count that missed the app's script would fail.
  expect(total).toBeGreaterThan(50_000);
  expect(total).toBeLessThan(300_000);

  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  // A test's profile is a private one, into which nothing installs.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const { icons, shortcuts } = JSON.parse(data);
  expect(shortcuts).toContainEqual(expect.objectContaining({ url: "/ui/quick" }));
  for (const { src, sizes } of icons) {
    const png = new DataView(await (await fetch(`${roost.url}/ui/${src}`)).arrayBuffer());
    expect(`${png.getUint32(16)}x${png.getUint32(20)}`).toBe(sizes);
  }
});
