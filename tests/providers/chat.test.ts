import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";
import { beforeAll, expect, test } from "vitest";
import { addProvider } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
let openai: OpenAI;
const messages = [{ role: "user", content: "Hi" }];

beforeAll(async () => {
  roost = await startRoost();
  openai = new OpenAI({ baseURL: `${roost.url}/v1`, apiKey: roost.token, maxRetries: 0 });
});

test("two streamed tool calls add up to the unstreamed answer, and are accepted back", async () => {
  const calls = [
    { call: "a", arguments: { city: "Oslo" } },
    { call: "b", arguments: {} },
  ];
  const { model, requests } = await addProvider(roost, () => ["Checking.", ...calls], { id: "tools" });
  const tools = ["a", "b"].map((name) => ({ type: "function", function: { name } }));
  const whole = await openai.chat.completions.create({ model, messages, tools });
  const streamed = await openai.chat.completions
    .stream({ model, messages, tools, stream_options: { include_usage: true } })
    .finalChatCompletion();
  for (const { choices, usage } of [whole, streamed]) {
    expect(choices[0]).toMatchObject({ finish_reason: "tool_calls", message: { content: "Checking." } });
    expect(choices[0].message.tool_calls.map((call) => [call.function.name, call.function.arguments])).toEqual([
      ["a", '{"city":"Oslo"}'],
      ["b", "{}"],
    ]);
    expect(usage).toMatchObject({ prompt_tokens: 11, total_tokens: 18, prompt_tokens_details: { cached_tokens: 3 } });
  }
  const { message } = whole.choices[0];
  const results = message.tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "ok" }));
  for (const content of [null, undefined, ""]) {
    await openai.chat.completions.create({
      model,
      messages: [...messages, { ...message, content }, ...results],
      tools,
    });
  }
  expect(new Set(requests.slice(2).map(({ body }) => JSON.stringify(body))).size).toBe(1);
  expect(requests[2].body.messages[1].tool_calls).toEqual(message.tool_calls);
});

test("parameters reach the provider, and an unknown one is named in a warning", async () => {
  const { model, requests } = await addProvider(roost, () => ["Hi"], { id: "parameters" });
  const parameters = { temperature: 0, top_p: 0.5, top_k: 3, seed: 7, stop: ["x"], max_tokens: 9 };
  const { response } = await openai.chat.completions
    .create({ model, messages, ...parameters, mood: "sunny" })
    .withResponse();
  expect(requests[0].body).toMatchObject({ model: "model", ...parameters });
  expect(response.headers.get("x-roost-warnings")).toContain("mood");
});

test("a provider's refusal keeps its words, status and Retry-After", async () => {
  const refusal = { status: 429, error: "Slow down", headers: { "retry-after": "120" } };
  const { model } = await addProvider(roost, () => [refusal], { id: "busy" });
  const response = await roost.request("POST", "/v1/chat/completions", { model, messages, stream: true });
  expect([response.status, response.headers.get("retry-after")]).toEqual([429, "120"]);
  expect((await response.json()).error.message).toContain("Slow down");
});

test.each([false, true])("an answer that breaks off late is an error to the client (stream: %s)", async (stream) => {
  const { model } = await addProvider(
    roost,
    async function* () {
      yield "Half";
      await new Promise((resolve) => setTimeout(resolve, stream ? 50 : 2500));
      yield { hangUp: true };
    },
    { id: `broken-${stream}` },
  );
  const { completions } = openai.chat;
  await expect(
    stream ? completions.stream({ model, messages }).done() : completions.create({ model, messages }),
  ).rejects.toThrow();
});

test.each([false, true])("a client that leaves hangs up on the provider (stream: %s)", async (stream) => {
  const { model, requests } = await addProvider(
    roost,
    async function* (_body, { closed }) {
      yield "Hi";
      await closed;
    },
    { id: `left-${stream}` },
  );
  const leaving = new AbortController();
  openai.chat.completions.create({ model, messages, stream }, { signal: leaving.signal }).catch(() => {});
  const { closed } = await eventually(() => requests[0]);
  leaving.abort();
  await expect(closed).resolves.toBeDefined();
});

test("a key goes to its provider and to an owner-only file, and nowhere else", async () => {
  const api_key = "sk-test-0123456789abcdef";
  const { model, requests } = await addProvider(roost, () => [{ status: 401, error: `Wrong key ${api_key}` }], {
    id: "keyed",
    api_key,
  });
  const refusal = await (await roost.request("POST", "/v1/chat/completions", { model, messages })).text();
  expect(requests[0].headers.authorization).toBe(`Bearer ${api_key}`);
  expect(refusal + JSON.stringify(await roost.api("GET", "/providers"))).not.toContain(api_key);

  const holders = (secret) =>
    readdirSync(roost.home, { recursive: true }).filter(
      (file) => statSync(join(roost.home, file)).isFile() && readFileSync(join(roost.home, file)).includes(secret),
    );
  expect(holders(api_key)).toEqual(["secrets.json"]);
  expect(holders(roost.token)).toEqual(["token"]);
  for (const file of ["secrets.json", "token"]) expect(statSync(join(roost.home, file)).mode & 0o777).toBe(0o600);
  await roost.api("DELETE", "/providers/keyed");
  expect(holders(api_key)).toEqual([]);
});
