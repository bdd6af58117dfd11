import { existsSync, writeFileSync } from "node:fs";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { taskRoutes } from "../../contracts/tasks.ts";
import { startAway } from "../schedules/fixture.ts";
import { say, startChat, viewWhen, whenIdle } from "../support/chats.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually } from "../support/roost.ts";
import { call, script, shell, wrapped } from "../support/script.ts";
import { testModelFile, testModelId } from "../support/test-model.ts";
import { isChecking, isPlanning, step, taskWhen, working, workshop } from "./fixture.ts";

const world = await startAway({ models: [await testModelFile()] });
await world.api("PATCH", "/settings", { memory: { distill: false } });
beforeEach(() => {
  world.answer = working();
  world.requests.length = 0;
});

const make = (fields, headers) => world.api("POST", "/tasks", { goal: "Do the job", ...fields }, headers);
const when = (id, check) => taskWhen(world, id, check);
const post = (id, verb) => world.api("POST", `/tasks/${id}/${verb}`);
const change = (id, body) => world.api("PATCH", `/tasks/${id}`, body);
const chatOf = ({ session_id }) => world.api("GET", `/sessions/${session_id}`);
const told = async (name) => (await world.notifications()).filter(({ title }) => title.includes(name));
const note = (line) => shell(`echo ${line} >> ledger`);
const untilOpened = (name) =>
  shell(`touch at-${name}; until [ -e ${name} ]; do sleep 0.02; done; echo ${name} >> ledger`);

test("a dry run only plans; its plan is edited, started and followed, and a failed check is tried again with its reason", async () => {
  const { work, ledger } = workshop();
  const usual = working(step("Gather", note("one")), step("Dropped", note("never")));
  const verdicts = ["The list is not sorted.\nFAIL"];
  world.answer = (body) => (isChecking(body) && verdicts[0] ? verdicts.splice(0) : usual(body));
  const key = { "idempotency-key": "dry" };
  const fields = { goal: "Sort the post\nby date", dry_run: true, ...work };
  const [{ id }, again] = await Promise.all([make(fields, key), make(fields, key)]);
  expect(again.id).toBe(id);
  expect(await world.refusal("POST", "/tasks", { goal: "Another" }, key)).toMatch(/^409 .*another goal/);

  const dry = await when(id, "planned");
  expect(dry).toMatchObject({ name: "Sort the post", session_id: null, steps_total: 2, used: { model_calls: 1 } });
  expect(world.requests.map(({ body }) => body.tools)).toEqual([undefined]);
  expect((await world.api("GET", "/sessions?source=task")).data).toEqual([]);

  const last = { ...step("Report", note("two"), "Three letters."), command: "grep two ledger" };
  await change(id, { steps: [dry.steps[0], last] });
  expect(await world.refusal("PATCH", `/tasks/${id}`, { working_folder: null })).toMatch(/^400 .*working folder/);
  await post(id, "resume");
  const seen = await Array.fromAsync(world.roost.client.stream(taskRoutes.events, { params: { id } }));
  expect(seen[0].status).toBe("running");
  const done = seen.at(-1);
  expect(done).toMatchObject({ status: "completed", result: "Three letters.", dry_run: false, steps_passed: 2 });
  expect(done.warning).toBe(null);
  expect(done.steps[0]).toMatchObject({ failures: ["The list is not sorted."], verdict: "It shows that." });
  expect(done.used).toMatchObject({ model_calls: world.requests.length, tool_calls: 3 });
  expect(ledger()).toEqual(["one", "two"]);

  const turns = world.requests.map(({ body }) => body).filter((body) => !isPlanning(body) && !isChecking(body));
  expect(turns[2].messages.at(-1).content).toMatch(/did not pass: Gather is done.*\nThe list is not sorted/);
  for (const [at, { messages }] of turns.slice(1).entries()) {
    expect(messages.slice(0, turns[at].messages.length)).toEqual(turns[at].messages);
  }
  await eventually(async () => (await told("Sort the post")).length === 2);
  expect((await told("Sort the post"))[1]).toMatchObject({ body: "Three letters.", session_id: done.session_id });
  expect(await world.refusal("POST", `/tasks/${id}/resume`)).toMatch(/^409 This task is completed/);
});

test(
  "a task is paused in a step, killed and resumed without repeating anything, and stops at its budget",
  thorough,
  async () => {
    const { work, path, ledger } = workshop();
    world.answer = working(
      step("First", note("first")),
      step("Second", untilOpened("gate"), note("second")),
      step("Third", note("third"), note("over")),
    );
    const { id } = await make({ name: "Long", ...work, budget: { tool_calls: 4 } });
    await eventually(() => existsSync(path("at-gate")));
    const { session_id } = await post(id, "pause");
    writeFileSync(path("gate"), "");
    await viewWhen(world.roost, session_id, ({ state }) => state === "waiting");
    const paused = await when(id, "paused");
    const asked = world.requests.length;

    world.roost = await world.roost.restart("SIGKILL");
    // Only its task lets the chat go on.
    await world.api("POST", `/sessions/${session_id}/resume`);
    await viewWhen(world.roost, session_id, ({ state }) => state === "waiting");
    expect(await when(id, "paused")).toMatchObject({ steps_passed: 1, used: { seconds: paused.used.seconds } });
    expect([ledger(), world.requests.length]).toEqual([["first", "gate"], asked]);

    await post(id, "resume");
    expect(await when(id, "out_of_budget")).toMatchObject({
      short_of: "tool_calls",
      used: { tool_calls: 4 },
      reason: "It reached its budget of 4 tool calls at step 3 of 3. Raise that to go on.",
    });
    expect(ledger()).toEqual(["first", "gate", "second", "third"]);
    expect(await world.refusal("POST", `/tasks/${id}/resume`)).toMatch(/^409 .*raise its tool_calls/);
    await change(id, { budget: { tool_calls: null } });
    await post(id, "resume");
    const done = await when(id, "completed");
    expect(ledger()).toEqual(["first", "gate", "second", "third", "over"]);
    expect((await chatOf(done)).messages.filter(({ role }) => role === "user")).toHaveLength(3);
    expect(new Set(world.requests.map(({ body }) => JSON.stringify(body))).size).toBe(world.requests.length);
    await eventually(async () => (await told("Long")).length > 1);
    expect((await told("Long")).map(({ title }) => title)).toEqual(["“Long” is out of budget", "“Long” is done"]);
  },
);

test("the budgets for model calls and for cost stop a step in the middle, and count subagents", thorough, async () => {
  const { work, ledger } = workshop();
  const task = script(note("a"), note("b"), note("c"));
  const { id } = await make({
    ...work,
    steps: [step("Hand over", wrapped("delegate", { task }))],
    budget: { model_calls: 3 },
  });
  expect(await when(id, "out_of_budget")).toMatchObject({ short_of: "model_calls", used: { model_calls: 3 } });
  expect([ledger(), world.requests.length]).toEqual([["a", "b"], 3]);
  await change(id, { budget: { model_calls: 50 } });
  await post(id, "resume");
  expect((await when(id, "completed")).used).toMatchObject({ tool_calls: 4, cost_usd: 0 });
  expect(ledger()).toEqual(["a", "b", "c"]);

  // Seven tokens an answer, at ten cents each.
  const prices = { input: 0, output: 100_000 };
  const { model, requests } = await addProvider(world.roost, working(), { id: "paid" });
  await world.api("PATCH", "/providers/paid/models/model", { prices });
  const paid = await make({
    ...work,
    model,
    steps: [step("Spend", note(1), note(2), note(3))],
    budget: { cost_usd: 1 },
  });
  expect(await when(paid.id, "out_of_budget")).toMatchObject({ short_of: "cost_usd", used: { cost_usd: 1.4 } });
  expect(requests).toHaveLength(2);
});

test("calls that were asked for together run only if all of them fit", async () => {
  const { work, ledger } = workshop();
  const { id } = await make({ ...work, steps: [step("Both", [note("a"), note("b")])], budget: { tool_calls: 1 } });
  expect((await when(id, "out_of_budget")).reason).toMatch(/^Its next calls would pass its budget of 1 tool call /);
  expect(ledger()).toEqual([]);
});

test("time stops a running command, a slow attempt fails, and only two tasks run at once", thorough, async () => {
  const { work, path, ledger } = workshop();
  const slow = (name, fields) => make({ ...work, steps: [step("Wait", untilOpened(name))], ...fields });
  const [timed, late] = [
    await slow("a", { budget: { seconds: 1 } }),
    await slow("b", { budget: { step_seconds: 1 }, retries: 0 }),
  ];
  const third = await slow("c");
  expect(third).toMatchObject({ status: "queued" });
  expect((await when(third.id, ({ queue_position }) => queue_position === 1)).session_id).toBe(null);

  const stopped = await when(
    timed.id,
    ({ status, steps }) => status === "out_of_budget" && steps[0].status === "pending",
  );
  expect((await when(late.id, "failed")).reason).toBe("Step 1, “Wait”, failed. It took longer than a step may.");
  await eventually(() => existsSync(path("at-c")));
  const { session_id } = await post(third.id, "cancel");
  await Promise.all([session_id, stopped.session_id].map((id) => whenIdle(world.roost, id)));
  writeFileSync(path("c"), "");
  writeFileSync(path("a"), "");

  await change(timed.id, { budget: { seconds: 600 }, steps: [step("Finish", note("again"))] });
  await post(timed.id, "resume");
  const { messages } = await chatOf(await when(timed.id, "completed"));
  expect(messages.findLast(({ role }) => role === "user").text).toContain("You have worked on this step before.");
  expect(ledger()).toEqual(["again"]);
});

test("approvals and questions wait in the inbox with the clock stopped, and Stop in the chat pauses the task", async () => {
  const { work, path, ledger } = workshop();
  const steps = [
    step("Ask", note("allowed"), call("clarify", { question: "Which one?" })),
    step("Slow", untilOpened("x")),
  ];
  const { id } = await make({ working_folder: work.working_folder, steps });
  const waiting = await when(id, "waiting");
  const { session_id } = waiting;
  expect(waiting.reason).toMatch(/^It needs your approval: /);
  await post(id, "pause");
  await post(id, "resume");
  const { used } = await when(id, "waiting");
  const allow = async () => {
    const { approvals } = await eventually(async () =>
      (await world.api("GET", "/inbox")).waiting.find(
        ({ session, approvals }) => session.id === session_id && approvals[0],
      ),
    );
    await world.api("POST", `/sessions/${session_id}/approvals/${approvals[0].id}`, { decision: "allow" });
  };
  expect((await change(id, { retries: 1 })).used.seconds).toBe(used.seconds);
  await allow();
  await when(id, ({ reason }) => reason === "It asks: Which one?");
  await say(world.roost, session_id, "The red one.");
  await allow();
  await eventually(() => existsSync(path("at-x")));
  await world.api("POST", `/sessions/${session_id}/cancel`);
  expect(await when(id, "paused")).toMatchObject({ reason: "Its step was stopped in its chat.", steps_passed: 1 });

  await say(world.roost, session_id, script("Here I am."));
  expect((await whenIdle(world.roost, session_id)).messages.at(-1).text).toBe("Here I am.");
  await world.api("DELETE", `/sessions/${session_id}`);
  expect(await when(id, "cancelled")).toMatchObject({ reason: "Its chat was deleted.", session_id: null });
  expect(ledger()).toEqual(["allowed"]);
});

test("a promoted message's result is posted between its chat's turns, once, and not as the owner's words", async () => {
  const { work, path } = workshop();
  const { working_folder } = work;
  const chat = await startChat(
    world.roost,
    { working_folder, approval: "full", memory: false },
    "My shop is in Leeds.",
  );
  await whenIdle(world.roost, chat);
  const { id: message_id } = await say(world.roost, chat, "Find its rivals");
  await say(world.roost, chat, script(untilOpened("busy")));
  await eventually(() => existsSync(path("at-busy")));
  world.answer = working(step("Look", "There are two."));
  const { id } = await make({ goal: "Find its rivals", from: { session_id: chat, message_id } });
  const done = await when(id, "completed");
  expect(done).toMatchObject({ working_folder, approval: "auto" });
  expect((await chatOf(done)).memory).toBe(false);
  const brief = world.requests.find(({ body }) => isPlanning(body)).body.messages.at(-1).content;
  expect(brief).toContain("Owner: My shop is in Leeds.");
  expect(brief).not.toContain("busy");

  await eventually(async () => (await told("Find its rivals"))[0]);
  writeFileSync(path("busy"), "");
  await viewWhen(world.roost, chat, ({ messages }) => messages.at(-1).view?.kind === "task");
  const before = world.requests.at(-1).body.messages;
  await say(world.roost, chat, "Thanks");
  await whenIdle(world.roost, chat);
  const after = world.requests.at(-1).body.messages;
  expect(after.slice(0, before.length)).toEqual(before);
  expect(
    JSON.stringify(after).match(/not the owner's words. “Find its rivals” is done\]\\nThere are two\./g),
  ).toHaveLength(1);
  await world.api("DELETE", `/sessions/${chat}`);
  expect((await when(id, "completed")).from).toBe(null);
});

test("a bad plan and a step that never passes fail with the reason, and can be taken up again", thorough, async () => {
  const { id: agent_id } = await world.api("POST", "/agents", { name: "Talker", features: { tools: false } });
  world.answer = (body) => (isChecking(body) ? ["No poem is there. FAIL"] : ["Sure! First, I would…"]);
  const { id } = await make({ agent_id, retries: 1 });
  expect((await when(id, "failed")).reason).toMatch(/^scripted\/model gave no usable plan. It was not JSON/);
  expect(world.requests).toHaveLength(2);

  await change(id, { steps: [step("Write")] });
  await post(id, "resume");
  expect((await when(id, "failed")).reason).toBe("Step 1, “Write”, failed 2 times. No poem is there.");
  world.answer = () => [{ status: 401, error: "Bad key" }];
  await post(id, "resume");
  expect((await when(id, "failed")).steps[0].failures).toHaveLength(3);
  world.answer = working();
  await post(id, "resume");
  await when(id, "completed");
  await world.api("DELETE", `/agents/${agent_id}`);
  expect(await world.refusal("GET", `/tasks/${id}`)).toMatch(/^404 There is no task/);
});

test(
  "an outage of the checker sends no work back, and after one of the model the next attempt waits",
  thorough,
  async () => {
    const { work, ledger } = workshop();
    const outages = { check: 1, turn: 4 };
    let lastOutage = 0;
    world.answer = (body) => {
      const kind = isChecking(body) ? "check" : body.messages.at(-1).content.startsWith("Step 2") && "turn";
      if (!kind || outages[kind]-- <= 0) return working()(body);
      lastOutage = Date.now();
      return [{ status: 503, error: "Overloaded" }];
    };
    const { id } = await make({ ...work, steps: [step("Pay", note("paid")), step("Report")] });
    const done = await when(id, "completed");
    expect(done.steps.map(({ failures }) => failures)).toEqual([[], [expect.stringContaining("503: Overloaded")]]);
    expect(ledger()).toEqual(["paid"]);
    const again = (await chatOf(done)).messages.find(({ client_id }) => client_id === "step 2 attempt 2");
    expect(Date.parse(again.at) - lastOutage).toBeGreaterThanOrEqual(2000);

    world.answer = (body) => (isChecking(body) ? [{ status: 401, error: "Bad key" }] : working()(body));
    const refused = await make({ ...work, steps: [step("Pay", note("once"))] });
    expect((await when(refused.id, "failed")).reason).toMatch(/^Step 1, “Pay”, failed\. scripted answered 401/);
  },
);

test("a pause or a lower budget keeps the planner from asking again", async () => {
  for (const [stop, status] of [
    [(id) => post(id, "pause"), "paused"],
    [(id) => change(id, { budget: { model_calls: 1 } }), "out_of_budget"],
  ]) {
    const stopped = Promise.withResolvers();
    world.requests.length = 0;
    world.answer = () => stopped.promise.then(() => ["No plan."]);
    const { id } = await make();
    await eventually(() => world.requests[0]);
    await stop(id);
    stopped.resolve();
    expect(await when(id, ({ used }) => used.model_calls)).toMatchObject({ status, used: { model_calls: 1 } });
  }
});

test("a task that a small local model checked has a warning, whatever the verdict", thorough, async () => {
  await world.api("PATCH", "/settings", { background_model: testModelId });
  onTestFinished(() => world.api("PATCH", "/settings", { background_model: null }));
  const { id } = await make({ name: "Weak", steps: [step("Greet")], retries: 0 });
  const { warning } = await when(id, ({ finished_at }) => finished_at);
  expect(warning).toMatch(new RegExp(`^${testModelId} checked this`));
  expect((await eventually(async () => (await told("Weak"))[0])).body).toContain(warning);
});

test("deleting a task ends its command, and bad input is refused with the reason", async () => {
  const { work, path, ledger } = workshop();
  const { id } = await make({ ...work, steps: [step("Wait", untilOpened("x"))] });
  await eventually(() => existsSync(path("at-x")));
  const { session_id } = await when(id, "running");
  expect(await world.refusal("PATCH", `/tasks/${id}`, { steps: [] })).toMatch(/^409 .*Pause it first/);
  expect(await world.refusal("PATCH", `/tasks/${id}`, { model: "other" })).toMatch(/^409 This task has started/);
  await world.api("DELETE", `/tasks/${id}`);
  await whenIdle(world.roost, session_id);
  expect(ledger()).toEqual([]);

  for (const [fields, why] of [
    [{ goal: " " }, /^400 .*goal/],
    [{ agent_id: "nobody" }, /^404 .*nobody/],
    [{ budget: { seconds: 0 } }, /^400 .*budget.seconds/],
    [{ working_folder: path("missing") }, /^4.*missing/],
    [{ steps: [{ ...step("Test"), command: "npm test" }] }, /^400 .*without a working folder/],
    [{ steps: [{ ...step("Test"), comand: "npm test" }] }, /^400 .*comand/],
    [{ from: { session_id, message_id: "none" } }, /^400 .*no message "none"/],
  ]) {
    expect(await world.refusal("POST", "/tasks", { goal: "Do it", ...fields })).toMatch(why);
  }
  expect((await make({ goal: "a\0b\ud800", dry_run: true, steps: [step("Wait")] })).goal).toBe("a\ufffdb\ufffd");
});
