import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { eventsUntil, say, whenIdle } from "../support/chats.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { startRoost } from "../support/roost.ts";
import { call, followScript, openChat, script, shell, toolResults, wrapped } from "../support/script.ts";
import { testModelFile, testModelId } from "../support/test-model.ts";
import { roostWithManyTools } from "./many-tools.ts";

let roost = await startRoost({ command: await roostWithManyTools(), models: [await testModelFile()] });
const isSummary = ({ messages }) => messages[0].content.startsWith("You keep the record");
let summaries = () => ["Notes were read."];
const small = await addProvider(roost, (body) => (isSummary(body) ? summaries() : followScript(body)), {
  window: 8192,
});
const large = await addProvider(roost, followScript, { id: "large", window: 1_000_000 });

function expectGrowth(requests) {
  for (const [at, { body }] of requests.slice(1).entries()) {
    const before = requests[at].body;
    const start = [body.tools, body.messages.slice(0, before.messages.length)];
    expect(JSON.stringify(start)).toBe(JSON.stringify([before.tools, before.messages]));
  }
}

test("among 200 tools in a window of 8,192, one is found, loaded and approved as itself, and the prompt only grows", async () => {
  const chat = await openChat(roost, { model: small.model, working_folder: temporaryFolder() });
  const from = small.requests.length;
  await chat.play("Hello");
  expect(JSON.stringify(small.requests[from].body)).not.toContain("tool_1");
  const asking = await chat.play(
    call("capabilities_discover", { query: "give the money back, refunding invoices" }),
    call("capabilities_load", { name: "tool_137" }),
    wrapped("tool_137", { reference: "seven" }),
    wrapped("tool_137", { reference: 7 }),
  );
  expect(asking.approvals).toMatchObject([{ tool: "tool_137", arguments: { reference: 7 } }]);
  const view = await chat.answer("allow");
  expect(toolResults(view).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^tool_137: Refund/),
    expect.stringContaining('"reference"'),
    expect.stringContaining("arguments of tool_137 are wrong"),
    expect.stringMatching(/^Refund .* 7$/),
  ]);
  expectGrowth(small.requests.slice(from));
});

test(
  "a rule and a ticket outlive three compactions, one of whose summaries fails, and nothing is deleted",
  thorough,
  async () => {
    const chat = await openChat(roost, { model: small.model, working_folder: temporaryFolder() });
    const rule = "Never touch ledger.txt; the ticket is Q-81";
    const from = small.requests.length;
    await say(roost, chat.id, rule);
    let view = await chat.play("The password of the shed is marmalade.");
    let turns = 2;
    for (; view.compactions.length < 3; turns++) {
      const fails = view.compactions.length === 1;
      summaries = () => [fails ? { status: 400, error: "No summary today" } : "Notes were read."];
      await say(roost, chat.id, `Note ${turns}. ${`The weather on day ${turns} was mild and grey. `.repeat(50)}`);
      view = await whenIdle(roost, chat.id);
      expect(view.error).toBeNull();
      expect(JSON.stringify(small.requests.at(-1).body.messages)).toContain(rule);
      expect(Math.abs(view.context.tokens / small.requests.at(-1).tokens - 1)).toBeLessThan(0.05);
    }
    expect(view.compactions.map(({ failure }) => failure)).toEqual([null, expect.stringContaining("No summary"), null]);
    expect(view.compactions[2].summarized_through).toBe(view.compactions[2].through);
    expect(view.messages).toHaveLength(turns * 2);
    expect(turns).toBeGreaterThan(12);
    expect(Math.max(...small.requests.slice(from).map(({ tokens }) => tokens))).toBeLessThan(8192);

    const sticky = small.requests.length - 1;
    const found = await chat.play(wrapped("history_search", { query: "shed passwords" }));
    expect(toolResults(found)[0].text).toContain("marmalade");
    expectGrowth(small.requests.slice(sticky));
    const hits = (await roost.api("GET", "/messages?q=Q-81")).data;
    expect(hits).toMatchObject([{ session_id: chat.id, message_id: view.messages[0].id }]);
  },
);

test("one long turn is compacted as it goes, and keeps its request", async () => {
  const working_folder = temporaryFolder();
  writeFileSync(join(working_folder, "log"), Array.from({ length: 9000 }, (_, at) => `${at * 7919} ok`).join("\n"));
  let steps = 0;
  const answer = (body) => {
    if (isSummary(body)) return ["Part of the log was read."];
    return [++steps > 10 ? "All fine" : call("file_read", { path: "log", start_line: steps * 700 })];
  };
  const { model, requests } = await addProvider(roost, answer, { id: "reader", window: 8192 });
  const chat = await openChat(roost, { model, working_folder });
  await say(roost, chat.id, "Check the log for errors.");
  const view = await whenIdle(roost, chat.id);
  expect([view.error, view.messages.at(-1).text]).toEqual([null, "All fine"]);
  expect(view.compactions.length).toBeGreaterThan(1);
  expect(JSON.stringify(requests.at(-1).body.messages)).toContain("Check the log for errors.");
});

test("a model going in circles is stopped, though each round brings a compaction", thorough, async () => {
  const working_folder = temporaryFolder();
  writeFileSync(join(working_folder, "log"), "The weather was mild and grey.\n".repeat(900));
  const answer = (body) => [isSummary(body) ? "The log was read." : call("file_read", { path: "log" })];
  const { model } = await addProvider(roost, answer, { id: "circler", window: 8192 });
  const view = await (await openChat(roost, { model, working_folder })).play();
  expect([view.error?.code, toolResults(view).length]).toEqual(["turn_stopped", 16]);
  expect(view.compactions.length).toBeGreaterThan(1);
});

/** All that can happen to a chat, short of what the owner knows to start its prompt anew. */
const happenings = {
  talk: (chat) => chat.play([{ reasoning: "Hm." }, "Sure"]),
  edit: (chat, _folder, at) => chat.play(["Writing.", call("file_write", { path: "a", content: `${at}` })]),
  load: (chat) => chat.play(call("capabilities_load", { name: "git_status" }), wrapped("git_status")),
  wrong: (chat) => chat.play([call("file_read", "{"), call("nothing")]),
  allow: (chat, _folder, at) =>
    chat.play(shell(`seq 9000 | tee ${at}`)).then(({ approvals }) => approvals[0] && chat.answer("always")),
  cancel: (chat) => chat.play(shell("touch never")).then(() => chat.post("cancel")),
  ask: (chat) => chat.play(call("todo", { markdown: "- [ ] Ask" }), call("clarify", { question: "Why?" })),
  async steer(chat) {
    await chat.play(shell("touch never"));
    await chat.post("messages", { text: script("Steered"), steer: true });
  },
  instructions: (_chat, folder, at) => writeFileSync(join(folder, "AGENTS.md"), `Rule ${at}`),
  plan: (chat, _folder, at) => roost.api("PATCH", `/sessions/${chat.id}`, { mode: at % 2 ? "plan" : "build" }),
  level: (chat) => roost.api("PATCH", `/sessions/${chat.id}`, { approval: "ask", generation: { temperature: 0 } }),
  async undo(chat) {
    const [change] = (await roost.api("GET", `/sessions/${chat.id}/changes`)).data;
    if (change) await chat.post("undo", { change_id: change.id });
  },
  async recall(chat, _folder, at) {
    await roost.api("POST", "/memory/entries", { agent_id: "default", text: `I have ${at} hives.`, identity: true });
    await chat.play("Noted");
  },
  async restart() {
    roost = await roost.restart("SIGKILL");
  },
};

async function live(names) {
  const working_folder = temporaryFolder();
  const chat = await openChat(roost, { model: large.model, working_folder });
  const from = large.requests.length;
  for (const [at, name] of ["talk", ...names, "talk"].entries()) await happenings[name](chat, working_folder, at);
  const { cursor } = await chat.settled();
  const events = await eventsUntil(roost, chat.id, ({ number }) => number === cursor);
  expect(events.filter(({ type }) => type === "prompt.started")).toHaveLength(1);
  return large.requests.slice(from);
}

test("whatever happens in a chat, each request begins with the one before", async () => {
  const lives = fc.shuffledSubarray(Object.keys(happenings), { minLength: 6 });
  await fc.assert(
    fc.asyncProperty(lives, async (names) => expectGrowth(await live(names))),
    { seed: 5, numRuns: 3, endOnFailure: true },
  );
});

test("that holds for a real model's rendered tokens too", thorough, async () => {
  const requests = await live(["edit", "instructions", "plan", "ask"]);
  let before = 0;
  for (const {
    body: { messages, tools },
  } of requests) {
    const { usage } = await roost.api("POST", "/chat/completions", {
      model: testModelId,
      messages,
      tools,
      max_tokens: 1,
    });
    expect(usage.prompt_tokens_details.cached_tokens).toBeGreaterThanOrEqual(before);
    before = usage.prompt_tokens;
  }
});
