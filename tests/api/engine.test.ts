import { beforeAll, expect, test } from "vitest";
import { say, startChat, whenIdle } from "../support/chats.ts";
import { thorough } from "../support/lanes.ts";
import { addProvider } from "../support/provider.ts";
import { eventually, startRoost } from "../support/roost.ts";
import { testModelId as model, testModelFile } from "../support/test-model.ts";

let roost: Awaited<ReturnType<typeof startRoost>>;
beforeAll(async () => {
  roost = await startRoost({ models: [await testModelFile()] });
}, 600_000);

const question = (country) =>
  `Thinking of ${country}, I took down my old atlas, wiped off the dust and turned its pages for an hour. What is the capital of ${country}? One word.`;
const complete = () =>
  roost.api("POST", "/v1/chat/completions", {
    model,
    messages: [{ role: "user", content: question("Peru") }],
    max_tokens: 1,
  });

test("a draft is computed before it is sent, in a new chat and in a later turn", thorough, async () => {
  const uncached = ({ messages }) => messages.at(-1).usage.input_tokens - messages.at(-1).usage.cached_tokens;
  expect(await roost.api("POST", "/sessions/prepare", { draft: question("Italy") })).toEqual({ prepared: true });
  const id = await startChat(roost, {}, question("Italy"));
  expect(uncached(await whenIdle(roost, id))).toBeLessThan(10);

  await roost.api("POST", `/sessions/${id}/prepare`, { draft: question("Spain").slice(0, -12) });
  await say(roost, id, question("Spain"));
  expect(uncached(await whenIdle(roost, id))).toBeLessThan(16);
});

test("a deleted chat leaves nothing in the cache, not even its first draft", thorough, async () => {
  const entries = async () => (await roost.api("GET", "/engine")).cache.entries;
  await roost.api("DELETE", "/engine/cache");
  await roost.api("POST", "/sessions/prepare", { draft: `${question("Chile").repeat(2)} Or was it some other place?` });
  const id = await startChat(roost, {}, question("Chile").repeat(2));
  await whenIdle(roost, id);
  expect(await entries()).toBeGreaterThan(0);
  await roost.api("DELETE", `/sessions/${id}`);
  await eventually(async () => (await entries()) === 0);
});

test(
  "a Messages request is cached though its billing header changes and its cache_control moves",
  thorough,
  async () => {
    const block = (text, marked = false) => ({
      type: "text",
      text,
      ...(marked && { cache_control: { type: "ephemeral" } }),
    });
    const send = async (code, ...turns) => {
      const system = [block(`x-anthropic-billing-header: cch=${code};`), block(question("Mali"))];
      const messages = turns.map((text, nth) => ({
        role: nth % 2 ? "assistant" : "user",
        content: [block(text, nth === turns.length - 1)],
      }));
      const { usage } = await roost.api("POST", "/v1/messages", { model, system, messages, max_tokens: 1 });
      return { computed: usage.input_tokens, cached: usage.cache_read_input_tokens };
    };
    const first = await send(11111, question("Cuba"));
    const whole = first.computed + first.cached;
    expect(await send(22222, question("Cuba"))).toEqual({ computed: 1, cached: whole - 1 });
    expect((await send(33333, question("Cuba"), "Havana", "And of Togo?")).cached).toBeGreaterThanOrEqual(whole);
  },
);

test("a key and a keyless program cannot tell from the cache what the owner has asked", async () => {
  const { key } = await roost.api("POST", "/keys", { name: "app" });
  const cached = async (token) => {
    const body = { model, messages: [{ role: "user", content: question("Peru") }], max_tokens: 1 };
    const response = await roost.request("POST", "/v1/chat/completions", body, { authorization: `Bearer ${token}` });
    return (await response.json()).usage.prompt_tokens_details.cached_tokens;
  };
  await complete();
  expect([await cached(key), await cached("placeholder")]).toEqual([0, 0]);
  expect(await cached(key)).toBeGreaterThan(50);
});

test("a draft never goes to a provider", async () => {
  const remote = await addProvider(roost, () => ["Hi"]);
  expect(await roost.api("POST", "/sessions/prepare", { model: remote.model, draft: "Private" })).toEqual({
    prepared: false,
  });
  expect(remote.requests).toEqual([]);
});

test("metrics count what was answered, and hold no one's words", async () => {
  const read = async () => (await fetch(`${roost.url}/metrics`)).text();
  const promptTokens = (text) =>
    Number(new RegExp(`^roost_prompt_tokens_total\\{model="${model}"\\} (\\d+)$`, "m").exec(text)[1]);
  const before = await read();
  const { usage } = await complete();
  const after = await read();
  expect(promptTokens(after) - promptTokens(before)).toBe(usage.prompt_tokens);
  for (const line of after.trimEnd().split("\n"))
    expect(line).toMatch(/^(# (HELP|TYPE) roost_\w+ .+|roost_\w+(\{model=".+"\})? [\d.e+-]+)$/);
  expect(after).not.toContain("atlas");
  expect((await fetch(`${roost.url}/engine`)).status).toBe(401);
});

test("a cleared cache has nothing to give, and an unloaded model is gone from /health", async () => {
  expect((await complete()).usage.prompt_tokens_details.cached_tokens).toBeGreaterThan(0);
  await roost.api("DELETE", "/engine/cache");
  expect((await roost.api("GET", "/engine")).cache).toEqual({ bytes: 0, entries: 0 });
  expect((await complete()).usage.prompt_tokens_details.cached_tokens).toBe(0);
  await roost.api("DELETE", `/engine/models/${model}`);
  await eventually(async () => (await roost.api("GET", "/health")).resident_models.length === 0);
});

test("the engine's settings are checked, and hold after a restart", thorough, async () => {
  for (const engine of [{ idle_minutes: 7 }, { idle: 5 }, { draft_model: "absent" }]) {
    expect((await roost.request("PATCH", "/settings", { engine })).ok).toBe(false);
  }
  await roost.api("PATCH", "/settings", { engine: { idle_minutes: 0 } });
  roost = await roost.restart("SIGKILL");
  await complete();
  await eventually(async () => (await roost.api("GET", "/health")).resident_models.length === 0);
  expect((await roost.api("GET", "/settings")).engine).toMatchObject({ idle_minutes: 0, several_models: false });
});
