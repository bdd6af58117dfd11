import { expect, test } from "vitest";
import { say, startChat, whenIdle } from "../support/chats.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { runRoost, startRoost } from "../support/roost.ts";

let roost = await startRoost();
const faults = {};
for (const id of ["a", "b"]) await addProvider(roost, () => faults[id] ?? [`from ${id}`], { id });
const pool = await roost.api("POST", "/pools", {
  name: "Pair",
  members: ["a/model", "b/model"],
});

const complete = (...texts) =>
  roost.request("POST", "/v1/chat/completions", {
    model: pool.model,
    messages: texts.map((content) => ({ role: "user", content })),
  });
const servedBy = async (...texts) => (await (await complete(...texts)).json()).choices[0].message.content;
const errors = async () => (await roost.api("GET", "/pools")).data[0].health.map(({ error }) => error);
async function mend() {
  for (const id of Object.keys(faults)) delete faults[id];
  await roost.api("POST", "/pools/pair/check");
}

test("conversations spread over the members, stay on theirs, and are counted once", async () => {
  expect([await servedBy("one"), await servedBy("two")]).toEqual(["from a", "from b"]);
  expect([await servedBy("two", "more"), await servedBy("one", "more")]).toEqual(["from b", "from a"]);
  const { data } = await roost.api("GET", "/activity?kind=model");
  expect(data.map(({ name }) => name).sort()).toEqual(["a/model", "a/model", "b/model", "b/model"]);
});

test("a member that fails before its first token is passed over, and the conversation stays where it moved", async () => {
  faults.a = [{ status: 503, error: "Loading" }];
  expect(await servedBy("one", "again")).toBe("from b");
  expect(await errors()).toEqual([expect.stringContaining("Loading"), null]);
  await mend();
  expect(await errors()).toEqual([null, null]);
  expect(await servedBy("one", "and again")).toBe("from b");

  faults.b = [{ status: 400, error: "No such role" }];
  expect((await complete("one", "wrongly")).status).toBe(400);
  expect(await errors()).toEqual([null, null]);
  await mend();
});

test("a silent member is passed over, and when all fail each is named", thorough, async () => {
  await roost.api("PATCH", "/pools/pair", { first_token_seconds: 3 });
  faults.b = new Promise(() => {});
  expect(await servedBy("one", "slowly")).toBe("from a");
  faults.a = [{ status: 500, error: "Broken" }];
  const { error } = await (await complete("one", "at last")).json();
  expect(error.message).toMatch(/No member.*Broken.*b\/model wrote nothing/);
  await roost.api("PATCH", "/pools/pair", { first_token_seconds: 60 });
  await mend();
});

test(
  "a chat whose member dies in mid-answer is answered once, by another, and stays there across a restart",
  thorough,
  async () => {
    const chat = await startChat(roost, { model: pool.model }, "Hello");
    const [first, other] = (await whenIdle(roost, chat)).messages[1].text === "from a" ? ["a", "b"] : ["b", "a"];
    faults[first] = ["Half", { hangUp: true }];
    await say(roost, chat, "More");
    await whenIdle(roost, chat);
    await mend();
    roost = await roost.restart("SIGKILL");
    await say(roost, chat, "Still there?");
    const answers = (await whenIdle(roost, chat)).messages.filter(({ role }) => role === "assistant");
    expect(answers.map(({ text }) => text)).toEqual([first, other, other].map((id) => `from ${id}`));
  },
);

test("a pool is closed to a caller who may not use its members, and takes only models", async () => {
  const body = JSON.stringify({ model: pool.model, messages: [{ role: "user", content: "Hi" }] });
  expect((await fetch(`${roost.url}/v1/chat/completions`, { method: "POST", body })).status).toBe(401);
  for (const members of [["nobody/model"], [pool.model]])
    expect((await roost.request("POST", "/pools", { name: "x", members })).status).toBe(400);
});

test("the command line makes, edits and deletes a pool", thorough, async () => {
  const cli = async (...args) => (await runRoost(["pools", ...args], { home: roost.home })).stdout;
  expect(await cli("add", "solo", "a/model")).toMatch(/pool\/solo +a\/model +0 +well/);
  expect(await cli("edit", "solo", "b/model")).toMatch(/pool\/solo +b\/model/);
  await cli("rm", "solo");
  expect(await cli()).not.toContain("solo");
});
