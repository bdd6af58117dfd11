import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyEvent } from "../../client/session-view.ts";
import { eventsUntil, lines, say, startChat, viewWhen, whenIdle } from "../support/chats.ts";
import { thorough } from "../support/lanes.ts";
import { processTree } from "../support/processes.ts";
import { addProvider, saidLast } from "../support/provider.ts";
import { eventually, onCloudflare, startRoost } from "../support/roost.ts";
import { testModelFile } from "../support/test-model.ts";

const question = "Write three paragraphs about the history of lighthouses.";

const kills = {
  workerd: async (roost) => process.kill(roost.childPid("workerd"), "SIGKILL") && roost,
  "the engine": async (roost) => process.kill(roost.childPid("engine"), "SIGKILL") && roost,
  async everything(roost) {
    for (const pid of processTree(roost.pid).reverse()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // Its tether got there first.
      }
    }
    return roost.restart("SIGKILL");
  },
};

for (const victim of Object.keys(kills)) {
  test(`with ${victim} killed in mid-answer, the real model answers once, unwatched`, {
    ...(victim !== "everything" && thorough),
  }, async () => {
    // The small window keeps a rambling answer short.
    let roost = await startRoost({ models: [await testModelFile()], env: { ROOST_CONTEXT_SIZE: "256" } });
    const start = await roost.api("POST", "/sessions", {});
    const key = { "idempotency-key": "question" };
    await say(roost, start.id, question, key);
    await eventsUntil(roost, start.id, ({ type }) => type === "answer.delta");
    roost = await kills[victim](roost);

    // The list is read from the host's database, so this wait never wakes the session.
    await eventually(async () => {
      const [chat] = (await roost.api("GET", "/sessions")).data;
      return chat.title && chat.state === "idle";
    }, 100_000);

    expect(await say(roost, start.id, question, key)).toMatchObject({ duplicate: true });
    const view = await roost.api("GET", `/sessions/${start.id}`);
    expect(view).toMatchObject({
      error: null,
      messages: [{ text: question }, { role: "assistant", text: expect.stringMatching(/\w/) }],
    });
    const events = await eventsUntil(roost, start.id, ({ number }) => number === view.cursor);
    expect(events.filter(({ type }) => type === "answer.discarded")).toHaveLength(1);
    const kept = events.filter(({ type, attempt }) => type === "answer.delta" && attempt === 2);
    expect(kept.map(({ text }) => text).join("")).toBe(view.messages[1].text);
    expect(events.reduce(applyEvent, start).messages).toEqual(view.messages);
    await roost.stop();
  });
}

test("queued messages and a job set for later all survive a kill, and each runs once", async () => {
  let roost = await startRoost();
  let holding = true;
  const { model, requests } = await addProvider(roost, async function* (body, { closed }) {
    yield `Re: ${saidLast(body)}`;
    if (holding) await closed;
  });
  await roost.api("PATCH", "/settings", { default_model: model });
  const id = await startChat(roost, {}, "one");
  await say(roost, id, "two");
  await viewWhen(roost, id, ({ draft }) => draft?.text);
  const at = new Date(Date.now() + 3000).toISOString();
  const { session_id } = await roost.api("POST", "/agents/default/dispatch", { text: "later", at });
  // A deployment's worker does not end with its host.
  if (onCloudflare) await kills.workerd(roost);
  await roost.stop("SIGKILL");
  holding = false;
  roost = await roost.restart();

  const asked = (text) => requests.filter(({ body }) => saidLast(body) === text);
  await eventually(() => asked("two").length > 0 && asked("later").length > 0);
  expect(lines(await whenIdle(roost, id))).toEqual([
    "user: one",
    "assistant: Re: one",
    "user: two",
    "assistant: Re: two",
  ]);
  const job = await whenIdle(roost, session_id);
  expect(lines(job)).toEqual(["user: later", "assistant: Re: later"]);
  expect(job.messages[0].at >= at).toBe(true);
});

// Cloudflare keeps alarms itself, in no file that a kill of the host could lose.
test.skipIf(onCloudflare)(
  "a turn and a job go on unwatched though the kill has lost every alarm",
  thorough,
  async () => {
    let roost = await startRoost();
    const { model, requests } = await addProvider(roost, async function* (_body, { closed }) {
      if (requests.length === 1) await closed;
      yield "Answered";
    });
    await startChat(roost, { model }, "Cut off");
    await eventually(() => requests[0]);
    await eventually(async () => (await roost.api("GET", "/sessions")).data[0].state === "running");
    await roost.api("POST", "/agents/default/dispatch", { model, text: "Later", at: new Date(Date.now() + 2000) });
    await roost.stop("SIGKILL");
    const alarms = globSync(join(roost.home, "**/metadata.sqlite*"));
    expect(alarms).not.toEqual([]);
    for (const file of alarms) rmSync(file);
    roost = await roost.restart();
    await expect.poll(() => requests.map(({ body }) => saidLast(body)).sort()).toEqual(["Cut off", "Cut off", "Later"]);
  },
);
