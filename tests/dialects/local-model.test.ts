import { beforeAll, expect, test } from "vitest";
import { thorough } from "../support/lanes.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { testModelId as model, testModelFile } from "../support/test-model.ts";
import { clientsOf, png, weatherSchema } from "./clients.ts";
import { askIn, spellings } from "./spellings.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
let clients: ReturnType<typeof clientsOf>;
beforeAll(async () => {
  roost = await startRoost({ models: [await testModelFile()], env: { ROOST_CONTEXT_SIZE: "2048" } });
  clients = clientsOf(roost);
}, 600_000);

const user = (content) => ({ role: "user", content });
const greedy = { model, temperature: 0 };
const dialects = Object.keys(spellings);

test("a conversation with tools is the same prompt, and gets the same answer, in every dialect", thorough, async () => {
  const call = { id: "call_1", name: "weather", input: { city: "Oslo" } };
  const conversation = {
    system: "Be brief.",
    tools: [{ name: "weather", description: "Today's weather", schema: weatherSchema }],
    turns: [{ user: "Is it cold in Oslo?" }, { answer: { reasoning: "", text: "", calls: [call] }, results: ["Snow"] }],
    settings: { temperature: 0, limit: 4 },
  };
  // Computing a prompt and reading it from the cache round differently, so the first answer is left out.
  await askIn("chat", clients, model, conversation, false);
  const answers = [];
  for (const dialect of dialects) answers.push(await askIn(dialect, clients, model, conversation, true));
  expect(answers).toEqual(dialects.map(() => answers[0]));
  const { max_tokens: _limit, temperature: _heat, ...prompt } = spellings.messages.write(conversation);
  expect(await clients.anthropic.messages.countTokens({ model, ...prompt })).toEqual({
    input_tokens: answers[0].tokens[0],
  });
});

test("the openai and anthropic packages each make a streamed tool round trip", async () => {
  const { openai, anthropic } = clients;
  const messages = [user("What is the weather in Oslo?")];
  const tools = [{ type: "function", function: { name: "weather", parameters: weatherSchema } }];
  const forced = { ...greedy, messages, max_tokens: 60 };
  const { choices } = await openai.chat.completions
    .stream({ ...forced, tools, tool_choice: "required", parallel_tool_calls: false })
    .finalChatCompletion();
  const [{ id, function: called }] = choices[0].message.tool_calls;
  expect([choices[0].finish_reason, JSON.parse(called.arguments)]).toEqual(["tool_calls", { city: "Oslo" }]);
  const history = [...messages, choices[0].message, { role: "tool", tool_call_id: id, content: "Snow" }];
  const second = await openai.chat.completions.create({ ...greedy, messages: history, tools, max_tokens: 2 });
  expect(second.usage.prompt_tokens_details.cached_tokens).toBeGreaterThan(second.usage.prompt_tokens / 2);

  const declared = [{ name: "weather", input_schema: weatherSchema }];
  const { content, stop_reason } = await anthropic.messages
    .stream({ ...forced, tools: declared, tool_choice: { type: "tool", name: "weather" } })
    .finalMessage();
  expect([stop_reason, content.at(-1).input]).toEqual(["tool_use", { city: "Oslo" }]);
  const result = user([{ type: "tool_result", tool_use_id: content.at(-1).id, content: "Snow" }]);
  const last = await anthropic.messages.create({
    ...greedy,
    max_tokens: 2,
    tools: declared,
    messages: [...messages, { role: "assistant", content }, result],
  });
  expect(last.usage.cache_read_input_tokens).toBeGreaterThan(last.usage.input_tokens);
});

test("a prefill is continued, and a stop sequence is reported", async () => {
  const messages = [user("Count from 1 to 9, with commas."), { role: "assistant", content: "1, 2, 3," }];
  expect(
    await clients.anthropic.messages.create({ ...greedy, messages, max_tokens: 20, stop_sequences: ["6"] }),
  ).toMatchObject({
    content: [{ text: " 4, 5, " }],
    stop_reason: "stop_sequence",
    stop_sequence: "6",
  });
});

test("logprobs spell the answer, streamed and whole, in chat, Responses and completions", async () => {
  const { openai } = clients;
  const request = { ...greedy, messages: [user("Say hello")], max_tokens: 5, logprobs: true, top_logprobs: 2 };
  const spelled = (entries) => entries.map(({ token }) => token).join("");
  for (const { choices } of [
    await openai.chat.completions.create(request),
    await openai.chat.completions.stream(request).finalChatCompletion(),
  ]) {
    expect(spelled(choices[0].logprobs.content)).toBe(choices[0].message.content);
    expect(choices[0].logprobs.content[0].top_logprobs).toHaveLength(2);
  }
  const { output } = await openai.responses.create({
    ...greedy,
    input: "Say hello",
    max_output_tokens: 5,
    top_logprobs: 1,
  });
  expect(spelled(output[0].content[0].logprobs)).toBe(output[0].content[0].text);

  const [choice] = (await openai.completions.create({ ...greedy, prompt: "1, 2, 3,", max_tokens: 3, logprobs: 1 }))
    .choices;
  expect(choice).toMatchObject({ text: " 4,", logprobs: { tokens: [" ", "4", ","], text_offset: [8, 9, 10] } });
});

test("completions continue several prompts with no template, and echo them", async () => {
  const request = { ...greedy, prompt: ["1, 2, 3,", "a, b, c,"], max_tokens: 2, echo: true };
  const whole = (await clients.openai.completions.create(request)).choices.map(({ text }) => text);
  expect(whole).toEqual(["1, 2, 3, 4", "a, b, c, d,"]);
  const streamed = ["", ""];
  for await (const { choices } of await clients.openai.completions.create({ ...request, stream: true })) {
    streamed[choices[0].index] += choices[0].text;
  }
  expect(streamed).toEqual(whole);
  const options = { temperature: 0, num_predict: 2 };
  expect(await clients.ollama.generate({ model, prompt: "1, 2, 3,", raw: true, options })).toMatchObject({
    response: " 4",
    done_reason: "length",
  });
});

test("every dialect holds an answer to a schema, and a bad pattern is a 400 that names its path", async () => {
  const { openai, anthropic, ollama } = clients;
  const messages = [user("Which city is in Norway?")];
  const format = { type: "json_schema", name: "place", schema: weatherSchema };
  const texts = [
    (await openai.responses.create({ ...greedy, input: messages, text: { format } })).output_text,
    (await anthropic.messages.create({ ...greedy, messages, max_tokens: 40, output_config: { format } })).content[0]
      .text,
    (await ollama.chat({ model, messages, format: weatherSchema })).message.content,
  ];
  for (const text of texts) expect(weatherSchema.properties.city.enum).toContain(JSON.parse(text).city);

  const schema = { type: "object", properties: { code: { type: "string", pattern: "^(ab$" } } };
  const response_format = { type: "json_schema", json_schema: { name: "bad", strict: true, schema } };
  await expect(openai.chat.completions.create({ model, messages, response_format })).rejects.toMatchObject({
    status: 400,
    message: expect.stringMatching(/properties.code.pattern/),
  });
});

test.each([
  ["chat", /maximum context length is 2048 tokens.*3,?0\d\d/],
  ["responses", /maximum context length is 2048 tokens.*3,?0\d\d/],
  ["messages", /prompt is too long: 30\d\d tokens > 2048 maximum/],
  ["ollama", /exceeds the context length.*3,?0\d\d.*2,?048/],
])("%s refuses a long prompt in its own words, and says that a local model cannot see", async (dialect, words) => {
  const refusal = (turn) => askIn(dialect, clients, model, { turns: [turn] }, true).catch((error) => error);
  const overflow = await refusal({ user: "word ".repeat(3000) });
  expect([overflow.status ?? overflow.status_code, overflow.message]).toEqual([400, expect.stringMatching(words)]);
  expect((await refusal({ user: "What?", image: png })).message).toMatch(/cannot see.*Ollama or llama-server/);
});

test("an image that a tool returned is replaced, so that the agent's session can go on", async () => {
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: png } };
  const messages = [
    user("Look"),
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "read", input: {} }] },
    user([{ type: "tool_result", tool_use_id: "a", content: [image] }]),
  ];
  const { warnings } = await clients.anthropic.messages.create({ model, messages, max_tokens: 1 });
  expect(warnings).toEqual([expect.stringContaining("cannot see")]);
});

test("fifty counts are answered while a generation is still running", async () => {
  const endless = { ...greedy, messages: [user(`Go on: ${"la ".repeat(90)}`)], frequency_penalty: -2, stream: true };
  const generation = await clients.openai.chat.completions.create(endless);
  const count = async (fields) =>
    (await roost.api("POST", "/v1/messages/count_tokens?beta=true", { model, messages: [user("Hi")], ...fields }))
      .input_tokens;
  const tools = [{ name: "weather", input_schema: weatherSchema }];
  const counts = await Promise.all(
    Array.from({ length: 50 }, (_, nth) => count([{}, { system: "Be brief. ".repeat(30) }, { tools }][nth % 3])),
  );
  expect((await roost.api("GET", "/health")).resident_models[0].active_requests).toBe(1);
  generation.controller.abort();
  expect(Math.min(counts[1], counts[2])).toBeGreaterThan(counts[0] + 20);
});

test("the three embedding routes give the same vector", async () => {
  const { openai, ollama } = clients;
  const { data, usage } = await openai.embeddings.create({ model, input: ["A cat", "A dog"] });
  const others = [
    (await openai.embeddings.create({ model, input: "A dog", encoding_format: "float" })).data[0].embedding,
    (await ollama.embed({ model, input: "A dog" })).embeddings[0],
    (await ollama.embeddings({ model, prompt: "A dog" })).embedding,
  ];
  const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  for (const vector of others) expect(cosine(vector, data[1].embedding)).toBeCloseTo(1, 3);
  expect(cosine(data[0].embedding, data[1].embedding)).toBeLessThan(0.999);
  expect(usage.prompt_tokens).toBeGreaterThanOrEqual(4);
});

test("the ollama package loads, lists, unloads, deletes and pulls, and only the last two need a key", async () => {
  const { ollama } = clients;
  const name = `${model}:latest`;
  expect(await ollama.generate({ model: name, prompt: "", keep_alive: "1h30m" })).toMatchObject({
    done_reason: "load",
  });
  const [loaded] = (await ollama.ps()).models;
  expect((Date.parse(loaded.expires_at) - Date.now()) / 60_000).toBeCloseTo(90, -1);
  expect(await ollama.show({ model: name })).toMatchObject({
    details: { family: "llama", parameter_size: "135M", quantization_level: "Q8_0" },
    model_info: { "llama.context_length": 8192 },
  });
  expect(await ollama.chat({ model, keep_alive: 0 })).toMatchObject({ done_reason: "unload" });
  await eventually(async () => (await ollama.ps()).models.length === 0);

  const file = await testModelFile();
  await expect(ollama.delete({ model })).rejects.toMatchObject({ status_code: 401 });
  await expect(ollama.pull({ model: file })).rejects.toMatchObject({ status_code: 403 });
  const owner = clientsOf(roost, roost.token).ollama;
  await owner.delete({ model: name });
  expect((await ollama.list()).models).toEqual([]);
  expect((await Array.fromAsync(await owner.pull({ model: file, stream: true }))).at(-1)).toEqual({
    status: "success",
  });
  expect(await ollama.pull({ model: name })).toEqual({ status: "success" });
  expect((await ollama.list()).models).toMatchObject([{ name: model }]);
});
