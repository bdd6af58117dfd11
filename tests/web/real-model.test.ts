import { expect, test } from "vitest";
import { startRoost } from "../support/roost.ts";
import { testModelFile, testModelId } from "../support/test-model.ts";
import { answers, button, send, signIn, storedChat, turnEnded, until } from "./app.ts";

const letters = (text) => text.replace(/[^a-z]/gi, "");

test("a real model's answer streams in, and finishes after a reload halfway", { timeout: 300_000 }, async () => {
  // The browser needs a core of its own.
  const roost = await startRoost({ models: [await testModelFile()], env: { ROOST_THREADS: "1" } });
  const page = await signIn(roost);
  await button(page, `Model: ${testModelId}`).waitFor();
  await page.getByText("too small for agent work").waitFor();

  // The model samples, and now and then ends before there is a middle to reload in.
  let early = "";
  for (let tries = 0; tries < 5 && !early; tries++) {
    await page.getByRole("link", { name: "New chat" }).click();
    await send(page, "Explain in two paragraphs why birds migrate.");
    await until(async () => letters(await answers(page).innerText()).length).toBeGreaterThan(20);
    const seen = await answers(page).innerText();
    await page.reload();
    await answers(page).waitFor();
    if ((await answers(page).getAttribute("aria-busy")) === "true") early = letters(seen);
  }
  expect(early).not.toBe("");

  await page.getByRole("button", { name: "Copy answer" }).waitFor({ timeout: 240_000 });
  await turnEnded(page);
  const { messages } = await storedChat(roost, page);
  expect(messages).toMatchObject([
    { role: "user", source: "ui" },
    { role: "assistant", model: testModelId },
  ]);
  const whole = letters(messages[1].text);
  expect(whole).toMatch(/bird|migra/i);
  expect(whole.startsWith(early)).toBe(true);
  expect(whole.length).toBeGreaterThan(early.length);
  expect(letters(await answers(page).innerText())).toContain(whole);
});
