import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { lines, startChat, whenIdle } from "../support/chats.ts";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";

test("a turn of five minutes finishes with no client attached", { timeout: 420_000 }, async () => {
  const roost = await startRoost();
  const sent = Promise.withResolvers();
  const { model, requests } = await addProvider(roost, async function* () {
    for (let piece = 0; piece < 10; piece++) yield await sleep(30_500, String(piece));
    sent.resolve();
  });
  const id = await startChat(roost, { model }, "Count slowly.");
  await sent.promise;
  expect(lines(await whenIdle(roost, id))).toEqual(["user: Count slowly.", "assistant: 0123456789"]);
  expect(requests).toHaveLength(1);
});
