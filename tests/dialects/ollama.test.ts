import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { png, startScripted, weatherSchema } from "./clients.ts";

let scripted: Awaited<ReturnType<typeof startScripted>>;
beforeAll(async () => {
  scripted = await startScripted();
});

const messages = [{ role: "user", content: "Weather?" }];
const tools = ["weather", "time"].map((name) => ({ type: "function", function: { name, parameters: weatherSchema } }));
const chat = (fields) => scripted.ollama.chat({ model: scripted.model, messages, ...fields });

test("a streamed tool round trip matches results to calls by name, with no ids", async () => {
  scripted.willAnswer({ call: "weather", arguments: { city: "Oslo" } }, { call: "time", arguments: { city: "Lima" } });
  const lines = await Array.fromAsync(await chat({ tools, stream: true }));
  expect(lines.at(-1)).toMatchObject({ done: true, done_reason: "stop", eval_count: 7 });
  const tool_calls = lines
    .flatMap(({ message }) => message.tool_calls ?? [])
    .map((call) => ({ function: call.function }));

  scripted.willAnswer("Cold.");
  const results = ["time", "weather"].map((tool_name) => ({ role: "tool", tool_name, content: `${tool_name} result` }));
  const second = await chat({
    tools,
    messages: [...messages, { role: "assistant", content: "", tool_calls }, ...results],
  });
  expect(second.message.content).toBe("Cold.");
  const [, { tool_calls: calls }, ...answered] = scripted.sent().messages;
  for (const { id, function: called } of calls) {
    expect(answered.find(({ tool_call_id }) => tool_call_id === id).content).toBe(`${called.name} result`);
  }
});

test("options, format and think reach the model, and the rest are named", async () => {
  scripted.willAnswer("{}");
  const options = { num_predict: -1, seed: 4, stop: ["END"], temperature: 0.2, num_ctx: 4096, mirostat: 1 };
  const { warnings } = await chat({ options, format: weatherSchema, think: "high" });
  expect(scripted.sent()).toMatchObject({
    seed: 4,
    stop: ["END"],
    temperature: 0.2,
    reasoning_effort: "high",
    response_format: { json_schema: { schema: weatherSchema } },
  });
  expect(scripted.sent().max_tokens).toBeUndefined();
  expect(warnings.map((warning) => warning.split(" ")[0])).toEqual(["options.num_ctx", "options.mirostat"]);
});

test("generate takes a system prompt and images", async () => {
  scripted.willAnswer({ reasoning: "Hm." }, "A dot.");
  const answer = await scripted.ollama.generate({
    model: scripted.model,
    system: "Look",
    prompt: "What?",
    images: [png],
  });
  expect(answer).toMatchObject({ response: "A dot.", thinking: "Hm.", done: true });
  expect(scripted.sent().messages).toMatchObject([
    { role: "system", content: "Look" },
    { content: [{ text: "What?" }, { image_url: { url: `data:image/png;base64,${png}` } }] },
  ]);
});

test("a stream is the default, and has no empty line even when the model pauses", async () => {
  scripted.willAnswer(async function* () {
    yield "A";
    await sleep(1300);
    yield "B";
  });
  const response = await scripted.roost.request("POST", "/api/chat", { model: scripted.model, messages });
  const lines = (await response.text()).split("\n").slice(0, -1);
  expect(lines.map((line) => JSON.parse(line).message.content)).toEqual(["A", "B", ""]);
});

test("a stream that breaks ends with an error line", async () => {
  scripted.willAnswer("Half", { hangUp: true });
  await expect(Array.fromAsync(await chat({ stream: true }))).rejects.toThrow(/scripted/);
});

test.each([
  ["/api/chat", { model: "absent", messages }, 404, /absent/],
  ["/api/chat", { messages, keep_alive: "soon" }, 400, /^keep_alive: Give seconds/],
  ["/api/chat", { messages: [{ role: "user", images: ["AAAA"] }] }, 400, /^images:/],
  ["/api/generate", { prompt: "Hi", context: [1, 2] }, 400, /^context:/],
  ["/api/generate", { prompt: "Hi", template: "{{ .Prompt }}" }, 400, /^template:/],
  ["/api/show", { model: "" }, 400, /^model:/],
  ["/api/pull", { model: "llama3.2:3b" }, 400, /Hugging Face repository/],
])("%s %j fails in Ollama's shape", async (path, fields, status, message) => {
  const response = await scripted.roost.request("POST", path, { model: scripted.model, ...fields });
  expect([response.status, await response.json()]).toEqual([status, { error: expect.stringMatching(message) }]);
});

test("a remote model is listed and shown like a local one", async () => {
  expect((await scripted.ollama.list()).models).toMatchObject([{ name: scripted.model }]);
  expect((await scripted.ollama.show({ model: scripted.model })).capabilities).toContain("tools");
  expect((await scripted.ollama.version()).version).toMatch(/^\d+\.\d+\.\d+$/);
});
