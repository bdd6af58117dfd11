import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openPage } from "../support/browser.ts";
import { temporaryFolder } from "../support/folders.ts";
import { startRoost } from "../support/roost.ts";
import { openChat, script } from "../support/script.ts";
import { addTestCoder } from "./set-up.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;

beforeAll(async () => {
  roost = await startRoost();
});

async function open(path) {
  const page = await openPage((await roost.api("POST", "/sign-in-links")).url);
  await page.goto(`${roost.url}/ui${path}`);
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  return { page, click, shown: (text) => page.getByText(text, { exact: true }).first().waitFor() };
}

test("a chat is handed to a coding agent, which signs in, edits through an approval and gets a new thread", async () => {
  const { files } = await addTestCoder(roost, "wren", { name: "Wren", env: { SIGN_IN: "1" } });
  const folder = temporaryFolder();
  const chat = await openChat(roost, { working_folder: folder, approval: "ask" });
  const { page, click, shown } = await open(`/chats/${chat.id}`);
  await click("Answered by: Roost");
  await page.getByRole("menuitemradio", { name: "Wren" }).click();
  await page.getByRole("button", { name: "Answered by: Wren" }).waitFor();
  const plan = [["Write the note", "in_progress"]];
  await page
    .getByPlaceholder("Reply…")
    .fill(script({ think: "Hm." }, { plan }, { write: "a.txt", text: "one\n" }, "Written."));
  await click("Send");

  await click("Sign in");
  await page.getByRole("button", { name: "Use Sign in with a browser" }).waitFor();
  await click("Use Sign in with a browser");
  await shown("Edit a.txt?");
  await page
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();
  await shown("Written.");
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("one\n");

  await chat.play({ exit: true });
  rmSync(files()[0]);
  await click("Ask it to go on");
  await page.getByRole("button", { name: "Start a new thread" }).waitFor();
  await click("Start a new thread");
  await shown("Done");
});

test("a run is started from the page, which then lists its files", async () => {
  await addTestCoder(roost, "builder");
  const { page, click, shown } = await open("/coders");
  await click("Set up builder");
  await page.getByLabel("Use Roost's tools").check();
  await click("Save");
  await shown("On its own account, with Roost's tools");
  await click("New run");
  await page.getByLabel("What to build").fill(script({ write: "src/a.txt", text: "one" }, "Built."));
  await page.getByLabel("Coding agent", { exact: true }).selectOption("builder");
  await click("Start");
  const link = await page.getByRole("link", { name: "src/a.txt" }).getAttribute("href");
  expect(await (await roost.request("GET", new URL(link, roost.url).pathname)).text()).toBe("one");
});
