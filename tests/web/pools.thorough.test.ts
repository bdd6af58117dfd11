import { test } from "vitest";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { button, command, signIn } from "./app.ts";
import { audit } from "./axe.ts";

test("a pool is made in the app, which then shows a member that fails", async () => {
  const roost = await startRoost();
  await addProvider(roost, () => [{ status: 503, error: "Still loading" }], { id: "a" });
  await addProvider(roost, () => ["Hello"], { id: "b" });
  const page = await signIn(roost);
  await command(page, "Pools");
  await button(page, "New pool").click();
  await page.getByLabel("Name").fill("pair");
  for (const id of ["a/model", "b/model"]) await page.getByLabel("Add a member").selectOption(id);
  await audit(page, "A new pool");
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "pool/pair" }).waitFor();

  await roost.api("POST", "/v1/chat/completions", { model: "pool/pair", messages: [{ role: "user", content: "Hi" }] });
  await page.getByText("Still loading").waitFor();
  await audit(page, "Pools");
  await button(page, "Check now").click();
  await page.getByText("Passed over").waitFor({ state: "detached" });
});
