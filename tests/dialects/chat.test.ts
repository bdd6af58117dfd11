import { beforeAll, expect, test } from "vitest";
import { startScripted } from "./clients.ts";

let scripted: Awaited<ReturnType<typeof startScripted>>;
beforeAll(async () => {
  scripted = await startScripted();
});

const messages = [{ role: "user", content: "Hi" }];
const tools = ["a", "b"].map((name) => ({ type: "function", function: { name } }));
const ask = (fields) => scripted.openai.chat.completions.create({ model: scripted.model, messages, ...fields });

test("two streamed calls have indexes 0 and 1, and an id and a name in their first deltas", async () => {
  scripted.willAnswer({ call: "a", arguments: { x: 1 } }, { call: "b", arguments: { y: 2 } });
  const choices = (await Array.fromAsync(await ask({ tools, stream: true }))).map((chunk) => chunk.choices[0]);
  const deltas = choices.flatMap(({ delta }) => delta.tool_calls ?? []);
  const firsts = [0, 1].map((index) => deltas.find((delta) => delta.index === index));
  expect(firsts.map((delta) => delta.function.name)).toEqual(["a", "b"]);
  expect(new Set(firsts.map(({ id }) => id).filter(Boolean)).size).toBe(2);
  expect(choices.at(-1).finish_reason).toBe("tool_calls");
});

test("n choices get their own seeds and indexes, and the prompt counts once", async () => {
  scripted.willAnswer(({ seed }) => ["seed ", String(seed)]);
  const request = { model: scripted.model, messages, n: 3, seed: 5 };
  const streamed = scripted.openai.chat.completions.stream({ ...request, stream_options: { include_usage: true } });
  for (const { choices, usage } of [await streamed.finalChatCompletion(), await ask(request)]) {
    expect(choices.map(({ index, message }) => `${index}: ${message.content}`)).toEqual([
      "0: seed 5",
      "1: seed 6",
      "2: seed 7",
    ]);
    expect(usage).toMatchObject({ prompt_tokens: 11, completion_tokens: 21 });
  }
});

test("when one choice is refused, the others are hung up on", async () => {
  const before = scripted.requests.length;
  scripted.willAnswer(async function* ({ seed }, { closed }) {
    if (seed === 0) yield "Going";
    await (seed === 0 ? closed : expect.poll(() => scripted.requests.length).toBe(before + 2));
    if (seed === 1) yield { status: 400, error: "No" };
  });
  await expect(ask({ n: 2, seed: 0 })).rejects.toMatchObject({ status: 400 });
  await Promise.all(scripted.requests.slice(before).map(({ closed }) => closed));
});

test("allowed_tools offers only those tools", async () => {
  scripted.willAnswer({ call: "b", arguments: {} });
  await ask({ tools, tool_choice: { type: "allowed_tools", allowed_tools: { mode: "required", tools: [tools[1]] } } });
  expect(scripted.sent()).toMatchObject({ tool_choice: "required", tools: [{ function: { name: "b" } }] });
});

test("a field that is not honoured is named in the header and the body, however deep it is", async () => {
  scripted.willAnswer("Hi");
  const named = [{ role: "user", name: "Ann", content: "Hi" }];
  const { data, response } = await ask({ messages: named, prediction: {}, "mööd\r\n": 1, user: null }).withResponse();
  expect(data.warnings.map((warning) => warning.split(" ")[0])).toEqual(["messages[].name", "prediction", "mööd\r\n"]);
  expect(response.headers.get("x-roost-warnings")).toContain("prediction is not supported and was ignored; m??d??");
  expect((await ask({})).warnings).toBeUndefined();
});

test.each([
  [{ functions: [{ name: "a" }] }, "functions"],
  [{ modalities: ["text", "audio"] }, "modalities[1]"],
  [{ web_search_options: {} }, "web_search_options"],
  [{ n: 17 }, "n"],
  [{ top_logprobs: 2 }, "top_logprobs"],
  [{ tool_choice: "required" }, "tool_choice"],
  [{ tools, tool_choice: { type: "function", function: { name: "c" } } }, "tool_choice"],
  [{ tools: [tools[0], tools[0]] }, "tools"],
  [{ tools: [{ type: "custom", custom: { name: "a" } }] }, "tools[0].type"],
  [{ messages: [{ role: "user", content: [{ type: "input_audio" }] }] }, "messages[0].content[0].type"],
])("%j is refused by name", async (fields, param) => {
  await expect(ask(fields)).rejects.toMatchObject({ status: 400, param, type: "invalid_request_error" });
});

test("`default` is the default model, and so is a coding client's own vendor's model", async () => {
  scripted.willAnswer("Hi");
  await scripted.roost.api("PATCH", "/settings", { default_model: scripted.model });
  expect(await ask({ model: "default" })).toMatchObject({ model: scripted.model });
  const from = (agent, model) =>
    scripted.openai.chat.completions.create({ model, messages }, { headers: { "user-agent": agent } });
  expect(await from("claude-cli/2.1.0 (external, cli)", "claude-haiku-4-5")).toMatchObject({
    model: scripted.model,
    warnings: [expect.stringContaining("no claude-haiku-4-5")],
  });
  await expect(from("claude-cli/2.1.0", "misspelled")).rejects.toMatchObject({ status: 404 });
  await expect(from("curl/8", "claude-haiku-4-5")).rejects.toMatchObject({ status: 404 });
});

test("the spellings of other servers' clients are understood", async () => {
  scripted.willAnswer("Hi");
  const history = [
    ...messages,
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "a", arguments: { x: 1 } } }] },
    { role: "tool", tool_call_id: "1", content: null },
  ];
  const fields = { tools, functions: [], tool_choice: "any", max_tokens: -1, reasoning: { effort: "low" } };
  await ask({ model: `${scripted.model}:latest`, messages: history, ...fields });
  expect(scripted.sent()).toMatchObject({ model: "model", tool_choice: "required", reasoning_effort: "low" });
  expect(scripted.sent().messages[1].tool_calls[0].function.arguments).toBe('{"x":1}');
});

test("naming the standard tier overrides a model's fast default", async () => {
  await scripted.roost.api("PATCH", "/providers/scripted/models/model", { fast: true });
  const tierFor = (service_tier) => ask({ service_tier }).then(() => scripted.sent().service_tier);
  expect([await tierFor(undefined), await tierFor("default")]).toEqual(["priority", undefined]);
});
