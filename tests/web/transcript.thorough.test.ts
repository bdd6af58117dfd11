import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { say, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { startServer } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { call } from "../support/script.ts";
import { answers, button, messageBox, questions, scriptModel, signIn, turnEnded, until } from "./app.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
let elsewhere: string;
const reachedElsewhere = [];
beforeAll(async () => {
  roost = await startRoost();
  elsewhere = await startServer((request, response) => {
    reachedElsewhere.push(request.url);
    response.end();
  });
});

const region = (page, name) => page.getByRole("region", { name, exact: true });
const write = (path, content) => call("file_write", { path, content });
const share = (name, content) => call("share_artifact", { name, content });
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

/** An open chat in a new folder, whose model gives these answers in order, and then "Done." */
async function openChat(steps, pageOptions = {}) {
  const folder = temporaryFolder();
  await scriptModel(roost, () => steps.shift() ?? ["Done."]);
  const { id } = await roost.api("POST", "/sessions", { working_folder: folder, approval: "full", title: "Garden" });
  const page = await signIn(roost, pageOptions);
  await page.goto(`${roost.url}/ui/chats/${id}`);
  const turn = (text) => say(roost, id, text).then(() => whenIdle(roost, id));
  return { page, id, folder, turn };
}

test("a long wait for the model is counted, until its first word", async () => {
  const [first, last] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  async function* answer() {
    await first.promise;
    yield "At last";
    await last.promise;
  }
  const { page, turn } = await openChat([answer()]);
  const ended = turn("Well?");
  const note = page.getByText(/Waiting for the model · \d+ s/);
  await note.waitFor();
  first.resolve();
  await page.getByText("At last").waitFor();
  expect(await note.count()).toBe(0);
  last.resolve();
  await ended;
});

test("an edit that changes nothing says so", async () => {
  const { page, turn } = await openChat([[write("a.txt", "same")], [write("a.txt", "same")]]);
  await turn("Write it twice");
  await turnEnded(page);
  await until(() => page.getByText("Nothing changed", { exact: true }).count()).toBe(1);
});

test("a streaming answer leaves its finished blocks alone, and shows code, a table, maths and its reasoning", async () => {
  const [more, last] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  async function* answer() {
    yield { reasoning: "Hm." };
    yield "First **words**.\n\n```js\nconst peas = 12;\n```\n\nNext\n\n";
    await more.promise;
    yield "| Crop | Weeks |\n|---|---|\n| Kale | 16 |\n\n$$\\frac{a}{b}$$\n\nIt costs $5 or $6.\n\n";
    await last.promise;
    yield `${">".repeat(200)} Too deep`;
  }
  const { page, id } = await openChat([answer()], { permissions: ["clipboard-read", "clipboard-write"] });
  await say(roost, id, "Go");
  await page.locator(".hljs-keyword").getByText("const").waitFor();
  await page.getByText("Thought", { exact: true }).click();
  await page.getByText("First words.").evaluate((first) => {
    window.touched = [];
    const watch = { subtree: true, childList: true, characterData: true, attributes: true };
    const observer = new MutationObserver((changes) => window.touched.push(...changes.map(({ type }) => type)));
    for (const block of [first, first.nextElementSibling]) observer.observe(block, watch);
    getSelection().selectAllChildren(first);
  });

  more.resolve();
  await page.getByRole("row", { name: "Kale 16" }).waitFor();
  await page.locator("math mfrac").waitFor();
  await page.getByText("It costs $5 or $6.").waitFor();
  last.resolve();
  await page.getByText(/^Thought for/).waitFor();
  await page.getByText(">>>> Too deep").waitFor();
  expect(await page.evaluate(() => [window.touched, String(getSelection()).trim()])).toEqual([[], "First words."]);
  expect(await page.getByText("Hm.").isVisible()).toBe(true);
  await button(page, "Copy code").click();
  await until(() => page.evaluate(() => navigator.clipboard.readText())).toBe("const peas = 12;");
});

test("a long chat loads upwards without a jump, and is moved through by its prompts or a link", async () => {
  await scriptModel(roost, () => ["The latest answer."]);
  const history = Array.from({ length: 799 }, (_, n) =>
    n % 2
      ? { role: "assistant", content: `Answer ${n}.\n\nIt has two lines.` }
      : { role: "user", content: `Prompt ${n}.` },
  );
  const { session_id: id } = await roost.api("POST", "/agents/default/run", { title: "Long", messages: history });
  const { messages } = await roost.api("GET", `/sessions/${id}`);
  const page = await signIn(roost);
  const conversation = region(page, "Conversation");
  const shown = (text) => conversation.getByText(text, { exact: true });
  const atTop = (text) =>
    until(async () => Math.abs((await topOf(shown(text))) - (await topOf(conversation)) - 30)).toBeLessThan(30);
  await page.goto(`${roost.url}/ui/chats/${id}`);
  await shown("The latest answer.").waitFor();

  // At the very top the browser does not keep the reader's place by itself. The later rounds need the server.
  for (let round = 0; round < 3; round++) {
    const [text, top] = await conversation.evaluate((box) => {
      box.scrollTop = 0;
      const first = box.querySelector("article p");
      return [first.textContent, Math.round(first.getBoundingClientRect().y)];
    });
    await until(() => page.getByRole("article").first().innerText()).not.toContain(text);
    expect(Math.abs((await topOf(shown(text))) - top)).toBeLessThan(2);
  }

  await button(page, "Jump to a prompt").press("Enter");
  const prompts = page.getByRole("navigation", { name: "Prompts" });
  await until(() => prompts.getByRole("listitem").count()).toBe(400);
  for (const key of ["Home", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await atTop("Prompt 2.");
  expect(await page.getByRole("article").count()).toBeLessThan(100);
  await page.keyboard.press("Alt+PageDown");
  await atTop("Prompt 4.");
  await button(page, "Jump to a prompt").hover();
  expect(await prompts.locator("[aria-current=true]").textContent()).toBe("Prompt 4.");
  await conversation.evaluate((box) => box.scrollTo({ top: box.scrollHeight }));
  await shown("Prompt 50.").waitFor();
  await button(page, "Jump to latest").click();
  await until(() => topOf(shown("The latest answer."))).toBeLessThan(720);

  await page.goto(`${roost.url}/ui/chats/${id}?message=${encodeURIComponent(messages[301].id)}`);
  await atTop("Answer 301.");
  const place = await topOf(shown("Answer 301."));
  await say(roost, id, "Meanwhile");
  await whenIdle(roost, id);
  await button(page, "Jump to a prompt").hover();
  await button(prompts, "Meanwhile").waitFor();
  expect(await topOf(shown("Answer 301."))).toBe(place);

  await page.goto(`${roost.url}/ui/chats/${id}?message=gone`);
  await page.getByRole("alert").getByText("no longer in this chat").waitFor();
});

test("a goal shows each check as it runs and how it ended, under a prompt with its attachments", async () => {
  const { page, id, folder } = await openChat([["Not yet."], [write("sown", "yes")]]);
  writeFileSync(join(folder, "notes.md"), "# Beds\n\nPeas go north.");
  const command = "echo $((6*7))nd; until [ -e go ]; do sleep 0.05; done; test -e sown";
  const goal = { checks: [{ command }] };
  await roost.api("POST", `/sessions/${id}/messages`, { text: "Sow", goal, mentions: ["notes.md"] });
  await questions(page).getByRole("list", { name: "Checks" }).getByText(command).waitFor();
  await page.getByText("Checking", { exact: true }).click();
  await page.getByText("42nd").waitFor();
  writeFileSync(join(folder, "go"), "");

  await region(page, "Goal").getByText("Goal met").click();
  await region(page, "Goal").getByText("Used 2 of 5 rounds").waitFor();
  await region(page, "Goal").getByRole("img", { name: "Passed" }).waitFor();
  expect(await page.getByRole("group").filter({ hasText: "Checked" }).allInnerTexts()).toEqual([
    expect.stringContaining("Exit code 1"),
    expect.stringContaining("Passed"),
  ]);
  await questions(page).getByRole("button", { name: "notes.md" }).click();
  await region(page, "notes.md").getByRole("heading", { name: "Beds" }).waitFor();
});

test("the panel shows a turn's changes or all, a whole file and documents, and quotes and undoes", async () => {
  const edit = (old_string, new_string) => call("file_edit", { path: "src/beds.js", old_string, new_string });
  const { page, folder, turn } = await openChat([
    [edit("peas", "beans"), write("plan.md", "# Spring\n\nDig first.")],
    ["Done."],
    [edit("beans", "kale"), share("seeds.csv", "kale,12")],
  ]);
  const original = `const crop = "peas";\n${"// filler\n".repeat(8)}const last = 1;\n`;
  mkdirSync(join(folder, "src"));
  writeFileSync(join(folder, "src/beds.js"), original);
  await turn("Try beans");
  await button(page, "Changes and documents").waitFor();
  await region(page, "Changes").getByText("2 files changed").click();
  const panel = region(page, "Changes and documents");
  const beds = region(panel, "src/beds.js");
  const changed = () => beds.locator("del, ins").allInnerTexts();
  const crops = (...names) => names.map((name) => `const crop = "${name}";`);
  await until(changed).toEqual(crops("peas", "beans"));

  const scope = panel.getByRole("combobox", { name: "Changes of" });
  await scope.selectOption("The whole chat");
  await turn("Kale then");
  await until(changed).toEqual(crops("peas", "kale"));
  await scope.selectOption("2. Kale then");
  await until(changed).toEqual(crops("beans", "kale"));

  const rows = beds.locator("[data-number]");
  await rows.nth(0).click({ position: { x: 20, y: 8 } });
  await rows.nth(2).click({ position: { x: 20, y: 8 }, modifiers: ["Shift"] });
  await button(panel, "Quote lines 1–2").click();
  await until(() => messageBox(page).inputValue()).toBe(
    '> src/beds.js, lines 1–2:\n> ```diff\n> -const crop = "beans";\n> +const crop = "kale";\n>  // filler\n> ```\n\n',
  );
  await messageBox(page).fill("");

  await button(beds, "Whole file").click();
  await panel.getByText("const last = 1;").waitFor();
  await panel.getByRole("figure", { name: "Lines" }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "Shift+ArrowUp", "Enter"]) await page.keyboard.press(key);
  await until(() => messageBox(page).inputValue()).toContain(
    'lines 1–2:\n> ```\n> const crop = "kale";\n> // filler\n',
  );
  await button(panel, "Back").click();

  await scope.selectOption("The whole chat");
  await button(panel, "Undo last turn").click();
  await button(page.getByRole("dialog"), "Undo").click();
  await until(changed).toEqual(crops("peas", "beans"));
  expect(readFileSync(join(folder, "src/beds.js"), "utf8")).toBe(original.replace("peas", "beans"));

  await panel.getByRole("tab", { name: "Documents" }).click();
  await region(panel, "Artifacts").getByRole("button", { name: "seeds.csv" }).click();
  await panel.getByRole("row", { name: /kale 12/ }).waitFor();
  await page.keyboard.press("Escape");
  await button(panel, "plan.md").click();
  await panel.getByRole("heading", { name: "Spring" }).waitFor();

  // At this width the panel covers the chat, so quoting closes it.
  await page.setViewportSize({ width: 390, height: 760 });
  await panel.getByText("Dig first.").selectText();
  await button(panel, "Quote the selection").click();
  await panel.waitFor({ state: "detached" });
  await until(() => messageBox(page).inputValue()).toContain("> plan.md:\n> Dig first.\n");
});

test("markup, script links and remote images stay inert in maths, code, file names and documents", async () => {
  const markup = `<img src="${elsewhere}/a.png" onerror="top.ran=1">`;
  const name = "<img src=x onerror=top.ran=1>";
  const html = `<h1 style="color: rgb(0, 128, 0)" onclick="top.ran=1">Report</h1><script>document.body.append("Scripted")</script>${markup}
    <a href="${elsewhere}/link">away</a><meta http-equiv="refresh" content="0;url=${elsewhere}/refresh">
    <link rel="stylesheet" href="${elsewhere}/a.css"><iframe src="${elsewhere}/frame"></iframe>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><script>top.ran=1</script><image href="${elsewhere}/c.png"/></svg>`;
  const markdown = `${markup}\n\n[script](javascript:top.ran=1) ![tracker](${elsewhere}/b.png)`;
  // The browser reports a page's handlers as it parses them, before they are taken out.
  const { page, turn } = await openChat(
    [
      [write(`${name}.md`, markdown), share(`${name}.html`, html), share("drawing.svg", svg)],
      [
        `\`\`\`html\n${markup}<script>top.ran=1</script>\n\`\`\`\n\n\`\`\`${name}\ncode\n\`\`\`\n\n`,
        `$$\\href{javascript:top.ran=1}{x}$$\n\n$$\\includegraphics{${elsewhere}/m.png}$$\n\n`,
        `$$\\text{${name}}\\ref{a}$$\n\n$$\\style{position:fixed}{x}$$`,
      ],
    ],
    { expectedErrors: /^Executing inline event handler violates/ },
  );
  const panel = region(page, "Changes and documents");
  const live = () =>
    page
      .locator("#root")
      .locator("script, [onerror], img:not([src^='/sessions/']), [href^=javascript], .maths [href]")
      .count();
  await turn("Report");
  await turnEnded(page);
  const answer = answers(page).last();
  await answer.locator(".hljs-name").first().waitFor();
  await answer.locator("math").getByText("onerror=top.ran=1").waitFor();
  expect(await answer.innerText()).toContain(`${markup}<script>`);
  expect(await answer.locator("math").count()).toBe(1);
  // It loads only in view, and a turn that arrives at once scrolls past it.
  const drawing = page.getByRole("img", { name: "drawing.svg" });
  await drawing.scrollIntoViewIfNeeded();
  await until(() => drawing.evaluate((image) => image.naturalWidth)).toBe(40);

  await region(page, "Changes").getByText(name).click();
  await region(panel, `${name}.md`).getByRole("insertion").getByText("tracker").waitFor();
  expect(await live()).toBe(0);
  await button(panel, "Whole file").click();
  await button(panel, "Source").click();
  await panel.getByRole("link", { name: "Image: tracker" }).waitFor();
  expect(await live()).toBe(0);

  await button(page, `Open ${name}.html`).click();
  const frame = panel.locator("iframe").contentFrame();
  await frame.getByText("away").click();
  expect(await frame.getByRole("heading").evaluate((heading) => getComputedStyle(heading).color)).toBe(
    "rgb(0, 128, 0)",
  );
  expect(await frame.locator("body").innerText()).not.toContain("Scripted");
  expect(await panel.locator("iframe").getAttribute("sandbox")).toBe("");
  expect([await page.evaluate("window.ran"), reachedElsewhere]).toEqual([undefined, []]);
});
