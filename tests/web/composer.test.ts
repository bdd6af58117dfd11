import { beforeAll, expect, test } from "vitest";
import { startRoost } from "../support/roost.ts";
import { button, messageBox, questions, scriptModel, signIn, storedChat, turnEnded } from "./app.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
beforeAll(async () => {
  roost = await startRoost();
  await scriptModel(roost, () => ["Noted"]);
});

test("a draft survives a reload, and neither Shift+Enter nor the Enter of an input method sends it", async () => {
  const page = await signIn(roost);
  await page.keyboard.type("First line");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.insertText("鳥");
  await messageBox(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.keyboard.insertText("です");
  await page.reload();
  expect(await messageBox(page).inputValue()).toBe("First line\n鳥です");

  await messageBox(page).press("Enter");
  expect(await questions(page).innerText()).toBe("First line\n鳥です");
  await page.getByRole("link", { name: "New chat" }).click();
  await page.getByPlaceholder("What is on your mind?").waitFor();
  expect(await messageBox(page).inputValue()).toBe("");
});

test("a message whose receipt is lost stays in the box, and sending it again delivers it once", async () => {
  const page = await signIn(roost, { expectedErrors: /ERR_CONNECTION_RESET/ });
  const loseReceipt = async (route) => {
    expect((await route.fetch()).status()).toBe(202);
    await route.abort("connectionreset");
  };
  await page.route("**/messages", loseReceipt, { times: 1 });
  await messageBox(page).fill("Only once");
  await button(page, "Send").click();
  await button(page, "Send again").waitFor();
  await page.reload();
  expect(await messageBox(page).inputValue()).toBe("Only once");

  await button(page, "Send").click();
  await page.getByText("Noted").waitFor();
  await turnEnded(page);
  expect((await storedChat(roost, page)).messages.map(({ text }) => text)).toEqual(["Only once", "Noted"]);
  const { data } = await roost.api("GET", "/sessions");
  expect(data.filter(({ title }) => title === "Only once")).toHaveLength(1);
});
