import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { startRoost } from "../support/roost.ts";
import { answers, button, questions, scriptModel, send, signIn, storedChat, turnEnded, until } from "./app.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
beforeAll(async () => {
  roost = await startRoost();
});

test("stopping keeps what was written, and the queued message then runs", thorough, async () => {
  const { requests } = await scriptModel(roost, async function* (_body, { closed }) {
    if (requests.length > 1) return yield "Second answer";
    yield "Once upon a time";
    await closed;
  });
  const page = await signIn(roost);
  await send(page, "Tell a story");
  await page.getByText("Once upon a time").waitFor();
  await page.getByRole("navigation", { name: "Chats" }).getByRole("img", { name: "Running" }).waitFor();
  await send(page, "Another thing");
  await questions(page).getByText("Queued").waitFor();

  await button(page, "Stop").click();
  await page.getByText("Second answer").waitFor();
  expect(await page.getByRole("article").allInnerTexts()).toEqual([
    "Tell a story",
    expect.stringMatching(/^Once upon a time\s+Stopped/),
    expect.stringMatching(/^Another thing\s+Delivered$/),
    expect.stringMatching(/^Second answer/),
  ]);
});

test("with a folder the agent reads a file, and its reasoning and the result are a click away", async () => {
  const folder = join(temporaryFolder(), "notes");
  mkdirSync(folder);
  writeFileSync(join(folder, "garden.md"), "Sow peas in March");
  await scriptModel(roost, ({ messages }) =>
    messages.at(-1).role === "tool"
      ? ["Peas come first."]
      : [{ reasoning: "The notes will say." }, { call: "file_read", arguments: { path: "garden.md" } }],
  );
  const page = await signIn(roost);
  await button(page, "Add folder").click();
  await page.getByRole("textbox", { name: "Path" }).fill(`${dirname(folder)}/NO`);
  await button(page, "notes").click();
  await page.getByText("No folders in here.").waitFor();
  await button(page, "Choose").click();
  await button(page, "Folder: notes").waitFor();
  await send(page, "What comes first?");
  await page.getByText("Peas come first.").waitFor();

  for (const [row, content] of [
    [/^Thought for/, "The notes will say."],
    ["Read", "Sow peas in March"],
  ]) {
    expect(await page.getByText(content).isVisible()).toBe(false);
    await page.getByText(row, { exact: true }).click();
    await page.getByText(content).waitFor();
  }
});

test("a folder that does not exist is refused with the reason", thorough, async () => {
  const { id } = await roost.api("POST", "/sessions", {});
  const missing = join(temporaryFolder(), "missing");
  const page = await signIn(roost, { expectedErrors: /status of 4/ });
  await page.goto(`${roost.url}/ui/chats/${id}`);
  await button(page, "Add folder").click();
  await page.getByRole("textbox", { name: "Path" }).fill(missing);
  await button(page, "Choose").click();
  expect(await page.getByRole("dialog").getByRole("alert").innerText()).toContain(missing);
  expect((await storedChat(roost, page)).working_folder).toBeNull();
});

test("a failed turn says why, and can be tried again", thorough, async () => {
  const { requests } = await scriptModel(roost, () =>
    requests.length === 1 ? [{ status: 402, error: "Out of credit" }] : ["Paid up"],
  );
  const page = await signIn(roost);
  await send(page, "Hello");
  expect(await page.getByRole("alert").innerText()).toContain("Out of credit");
  await button(page, "Try again").click();
  await page.getByText("Paid up").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await questions(page).count()).toBe(1);
});

test("the view follows an answer until the reader scrolls up, and then stays put", thorough, async () => {
  const more = Promise.withResolvers<void>();
  await scriptModel(roost, async function* () {
    yield `${"A line.\n\n".repeat(80)}The middle.\n\n`;
    await more.promise;
    yield `${"A line.\n\n".repeat(80)}The end.`;
  });
  const page = await signIn(roost);
  const conversation = page.getByRole("region", { name: "Conversation" });
  const fromEnd = () => conversation.evaluate((box) => box.scrollHeight - box.clientHeight - box.scrollTop);
  await send(page, "Go on at length");
  await page.getByText("The middle.").waitFor();
  await until(fromEnd).toBeLessThan(2);

  await conversation.evaluate((box) => box.scrollTo({ top: 300 }));
  more.resolve();
  await turnEnded(page);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  expect(await conversation.evaluate((box) => box.scrollTop)).toBe(300);
  await button(page, "Jump to latest").click();
  await until(fromEnd).toBeLessThan(2);
  expect(await answers(page).innerText()).toContain("The end.");
});
