import { expect, test } from "vitest";
import { deliver, startRules } from "../rules/fixture.ts";
import { button, command, signIn } from "./app.ts";
import { audit } from "./axe.ts";

test("a rule is made in the app, which shows its secret once and then what fired it", async () => {
  const { roost } = await startRules();
  const page = await signIn(roost);
  await command(page, "Rules");
  await button(page, "New rule").click();
  await page.getByLabel("Name").fill("Red builds");
  await page.getByLabel("Event", { exact: true }).selectOption("webhook");
  await button(page, "Add a condition").click();
  await page.getByLabel("Fact", { exact: true }).fill("body.state");
  await page.getByLabel("Value").fill("failed");
  await page.getByLabel("Action", { exact: true }).selectOption("run");
  await page.getByLabel("Instructions").fill("Find out why.");
  await audit(page, "A new rule");
  await button(page, "Create").click();

  const secret = await page.getByText(/^whsec_/).textContent();
  const [{ id }] = (await roost.api("GET", "/rules")).data;
  await deliver(roost, { id, secret }, { state: "passed" });
  await deliver(roost, { id, secret }, { state: "failed" });
  await page.getByText("body.state was “passed”.").waitFor();
  await page.getByRole("link", { name: /arrived.*Done/ }).waitFor();
  await audit(page, "A rule");

  await page.getByRole("link", { name: "All rules" }).click();
  await page.getByRole("link", { name: /Red builds.*body.state is failed: start a chat/ }).click();
  await button(page, "New secret").waitFor();
  expect(await page.getByText(/^whsec_/).count()).toBe(0);
});
