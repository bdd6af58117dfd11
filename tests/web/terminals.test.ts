import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { startRoost } from "../support/roost.ts";
import { shellEnv } from "../terminals/viewer.ts";
import { button, signIn, until } from "./app.ts";
import { audit } from "./axe.ts";

let roost = await startRoost({ env: shellEnv() });

const rows = (page) => page.locator(".xterm-rows > div");
const screen = async (page) => (await rows(page).allTextContents()).join("\n").replaceAll("\u00a0", " ");
const shows = (page, pattern) => until(() => screen(page)).toMatch(pattern);
const input = (page) => page.getByRole("textbox", { name: "Terminal input" });
const typing = (page) => input(page).evaluate((field) => field === document.activeElement);

async function enter(page, line) {
  await page.keyboard.insertText(line);
  await page.keyboard.press("Enter");
}

async function choose(page, name) {
  await button(page, "Terminal options").click();
  await page.getByRole("menuitem", { name }).click();
}

async function openTerminal(options) {
  const folder = temporaryFolder();
  const chat = await roost.api("POST", "/sessions", { working_folder: folder });
  const page = await signIn(roost, options);
  await page.goto(`${roost.url}/ui/chats/${chat.id}`);
  await button(page, "Terminals").click();
  await shows(page, /[$#] /);
  return { page, folder };
}

test("a full-screen program survives a reload and a resize", async () => {
  const { page, folder } = await openTerminal();
  writeFileSync(join(folder, "lines"), Array.from({ length: 300 }, (_, at) => `line ${at + 1}\n`).join(""));
  await enter(page, "echo before-$((1 + 1)); LESS= less -M lines");
  await shows(page, /lines 1-\d+/);
  await enter(page, "10");
  await shows(page, /^line 11\s/);
  const before = await screen(page);

  await page.reload();
  await until(() => screen(page)).toBe(before);
  // It has set the arrow keys' mode, and takes no other.
  await page.keyboard.press("ArrowDown");
  await shows(page, /^line 12\s/);

  const tall = await rows(page).count();
  await page.setViewportSize({ width: 1200, height: 500 });
  await until(() => rows(page).count()).toBeLessThan(tall);
  await shows(page, `lines 12-${10 + (await rows(page).count())}/`);
  await page.keyboard.press("q");
  await shows(page, /before-2/);
  expect(await screen(page)).not.toContain("line 12");
});

test("tabs are made, renamed and closed, and the keyboard copies, pastes and gets out", thorough, async () => {
  const { page, folder } = await openTerminal({
    permissions: ["clipboard-read", "clipboard-write"],
    expectedErrors: /status of 409/,
  });
  await page.evaluate(() => navigator.clipboard.writeText("echo pasted$((1 + 1)); ls --color -d /tmp /bin/sh"));
  await page.keyboard.press("Control+Shift+V");
  await shows(page, "echo pasted");
  await page.keyboard.press("Enter");
  await shows(page, "pasted2");
  const word = await rows(page)
    .filter({ hasText: /^pasted2/ })
    .boundingBox();
  await page.mouse.dblclick(word.x + 10, word.y + 5);
  await page.keyboard.press("ControlOrMeta+C");
  await until(() => page.evaluate(() => navigator.clipboard.readText())).toBe("pasted2");

  await enter(page, `echo ${roost.url}/health`);
  const link = await rows(page)
    .filter({ hasText: /^http.*health/ })
    .last()
    .boundingBox();
  await page.mouse.move(link.x + 20, link.y + 5);
  await page.locator(".xterm-cursor-pointer").waitFor();
  const [popup] = await Promise.all([page.context().waitForEvent("page"), page.mouse.click(link.x + 20, link.y + 5)]);
  await popup.waitForURL(`${roost.url}/health`);
  await popup.close();

  await page.keyboard.press("Tab");
  expect(await typing(page)).toBe(true);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Shift+Tab");
  expect(await typing(page)).toBe(false);
  await audit(page, "terminals");
  const edge = page.getByRole("separator", { name: "Width of the terminals" });
  const narrow = (await rows(page).first().boundingBox()).width;
  await edge.press("ArrowLeft");
  await until(async () => (await rows(page).first().boundingBox()).width).toBeGreaterThan(narrow);

  await button(page, "New terminal").click();
  await until(() => page.getByRole("tab").count()).toBe(2);
  await until(() => screen(page)).toMatch(/^(?![\s\S]*pasted)[\s\S]*[$#] /);
  await enter(page, "echo $PWD > where; LESS= less where");
  await shows(page, "(END)");
  expect(readFileSync(join(folder, "where"), "utf8")).toContain(folder.split("/").at(-1));
  await page.emulateMedia({ colorScheme: "dark" });
  await until(() => page.locator(".xterm-rows").evaluate((all) => getComputedStyle(all).color)).toBe(
    "rgb(237, 230, 220)",
  );
  await choose(page, "Rename");
  await page.getByRole("textbox", { name: "Name" }).fill("Pager");
  await button(page, "Rename").click();
  await page.getByRole("tab", { name: "Pager" }).waitFor();
  await choose(page, "Close this terminal");
  await page.getByText("less is still running").waitFor();
  await button(page, "Close it").click();
  await shows(page, "pasted2");
  await input(page).press("ControlOrMeta+Shift+X");
  await page.getByRole("region", { name: "Terminals" }).waitFor({ state: "detached" });
});

test("a phone has the missing keys, and after a restart its tab offers a new shell", thorough, async () => {
  const phone = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };
  const { page } = await openTerminal({ ...phone, expectedErrors: /net::ERR_|status of 503|WebSocket/ });
  await enter(page, "seq 200; sleep 600");
  await shows(page, /\n200/);
  await button(page, "Ctrl").tap();
  await page.keyboard.insertText("c");
  await shows(page, "^C");
  await button(page, "Up").tap();
  await shows(page, /\^C[\s\S]*seq/);
  const touch = await page.context().newCDPSession(page);
  for (const [type, y] of [
    ["touchStart", 200],
    ["touchMove", 300],
    ["touchMove", 500],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 200, y }] });
  }
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await until(() => screen(page)).not.toMatch(/\n200/);

  roost = await roost.restart("SIGKILL");
  await page.getByText("Ended when Roost stopped").waitFor();
  await button(page, "New shell").click();
  await shows(page, /[$#] /);
  await until(() => typing(page)).toBe(true);
  await enter(page, "exit 2");
  await page.getByText("Ended with code 2").waitFor();
  await button(page, "New shell").click();
  await until(() => screen(page)).toMatch(/^(?![\s\S]*exit)[\s\S]*[$#] /);
});

test("a browser that is signed out loses its terminal", thorough, async () => {
  const { page } = await openTerminal({ expectedErrors: /status of 401|WebSocket/ });
  const { data } = await roost.api("GET", "/terminals");
  const closing = page.evaluate(async (id) => {
    const socket = new WebSocket(`ws://${location.host}/terminals/${id}/socket`);
    await new Promise((resolve) => socket.addEventListener("open", resolve));
    await fetch("/sign-out", { method: "POST" });
    return new Promise((resolve) =>
      socket.addEventListener("message", ({ data }) => JSON.parse(data).error && resolve(JSON.parse(data).error.code)),
    );
  }, data.at(-1).id);
  expect(await closing).toBe("unauthorized");
});
