import { expect, test } from "vitest";
import { startMachine } from "../peers/fixture.ts";
import { answers, button, command, send, signIn } from "./app.ts";
import { audit } from "./axe.ts";

test("two owners pair in their browsers, one chats with the other's agent, and is revoked", async () => {
  const [station, laptop] = await Promise.all([startMachine("station"), startMachine("laptop")]);
  const [there, here] = [await signIn(station.roost), await signIn(laptop.roost)];
  for (const page of [there, here]) await command(page, "Peers");
  await there.getByLabel("Listen for peers on").fill("127.0.0.1:0");
  await button(there, "Save").click();
  await button(there, "Show a pairing code").click();
  const code = await there.getByText(/^roost:/).textContent();
  await audit(there, "A code");
  await button(there, "Done").click();

  await button(here, "Enter a code").click();
  await here.getByLabel("Pairing code").fill(code);
  await button(here, "Ask to pair").click();
  const [, key] = /key begins (.*)\./.exec(await here.getByText("On station, approve laptop").textContent());
  await there.getByRole("link", { name: /laptop.*Asks to pair/ }).click();
  await there.getByText(`shows the key ${key}`).waitFor();
  await there.getByLabel(/^With /).selectOption("run");
  await audit(there, "A request");
  await button(there, "Approve").click();

  const chat = here.getByRole("button", { name: /^Chat with / });
  await chat.waitFor();
  await audit(here, "A peer");
  await chat.click();
  await send(here, "parcel-1");
  await answers(here).getByText("station heard parcel-1").waitFor();

  await there.getByRole("button", { name: /Delete/ }).click();
  await there
    .getByRole("dialog")
    .getByRole("button", { name: /Delete/ })
    .click();
  await there.getByText("No peers yet.").waitFor();
  await send(here, "parcel-2");
  await here
    .getByText(/not paired|ended the pairing/)
    .first()
    .waitFor();
  expect(station.provider.requests).toHaveLength(1);
});

test("a nearby Roost still needs its code", async () => {
  const [station, laptop] = await Promise.all([startMachine("station", { listens: true }), startMachine("laptop")]);
  const page = await signIn(laptop.roost);
  // A real search is made only in the namespaces of tests/peers/discovery.thorough.test.ts.
  const data = [{ address: station.address, key_prefix: "abcdEFGHijklMNOP", peer: null }];
  await page.route("**/pairing/searches", (route) => route.fulfill({ json: { data } }));
  await command(page, "Peers");
  await page.getByLabel("Discovery on the local network").click();
  await page.getByRole("main").getByRole("button", { name: "Search" }).click();
  await page.getByText("Its key begins abcd EFGH ijkl MNOP").waitFor();
  await audit(page, "Nearby");
  await button(page, `Enter its code: ${station.address}`).click();
  // With discovery on, a peer that stops at the test's end would be searched for.
  await laptop.api("PATCH", "/pairing", { discovery: false });
  await page.getByLabel("Pairing code").fill((await station.api("POST", "/pairing/codes")).code);
  await button(page, "Ask to pair").click();
  await page.getByText("On station, approve laptop").waitFor();
});
