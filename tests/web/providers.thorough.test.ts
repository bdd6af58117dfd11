import { expect, test } from "vitest";
import { startVendor } from "../providers/vendor.ts";
import { startRoost } from "../support/roost.ts";
import { button, manage, signIn, until } from "./app.ts";

test("a provider is added with a key that is checked, then tuned, opened and removed", async () => {
  const roost = await startRoost();
  const key = "sk-good-0123456789";
  const data = Array.from({ length: 30 }, (_, at) => ({ id: `model-${at}`, context_window: 8192 }));
  const { base_url } = await startVendor(({ headers }) =>
    headers.authorization === `Bearer ${key}`
      ? { json: { data } }
      : { status: 401, json: { error: "<b>Unknown key</b>" } },
  );
  const stored = async () => (await roost.api("GET", "/providers")).data;
  const page = await signIn(roost);
  await manage(page, "Providers");
  await button(page, "Groq").click();
  await page.getByLabel("Base URL").fill(base_url);
  await page.getByLabel("API key").fill("sk-wrong");
  await button(page, "Add and check").click();
  await page.getByRole("alert").filter({ hasText: "<b>Unknown key</b>" }).waitFor();
  expect(await stored()).toEqual([]);
  await page.getByLabel("API key").fill(key);
  await button(page, "Add and check").click();
  const card = page.getByRole("region", { name: "groq" });
  await card.getByText("The key works, and groq has 30 models.").waitFor();

  await card.getByText("Models", { exact: true }).click();
  await card.getByLabel("Filter models").fill("model-29");
  await button(card, "Settings of model-29").click();
  await page.getByLabel("Reasoning effort").selectOption("high");
  await page.getByLabel("Protocol").selectOption("openai-responses");
  await page.getByLabel("Fast mode").check();
  await button(page, "Save").click();
  await card.getByText("8,192-token context · Responses · effort high · fast").waitFor();
  await card.getByLabel("Filter models").fill("");
  await card.getByLabel("Add a model").fill("org/unlisted");
  await button(card, "Add model").click();
  await button(card, "Remove org/unlisted").waitFor();

  await card.getByLabel("Open to other programs").click();
  await until(async () => (await stored())[0].open).toBe(true);
  await button(card, "Edit groq").click();
  expect(await page.content()).not.toContain(key);
  await page.getByLabel("Retries").fill("5");
  await button(page, "Save").click();
  await until(async () => (await stored())[0]).toMatchObject({ max_retries: 5, has_key: true });
  await button(card, "Remove groq").click();
  await button(page, "Remove").click();
  await card.waitFor({ state: "detached" });
  await until(stored).toEqual([]);
});
