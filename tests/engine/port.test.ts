import { describe, expect, test } from "vitest";
import type { ModelChunk, ModelMessage, ModelRequest } from "../../contracts/model-port.ts";
import { testModelFile } from "../support/test-model.ts";
import { assistant, collect, startEngine, user } from "./engine-fixture.ts";
import { tinyModelFile } from "./tiny-model.ts";

const { engine, ask, readUntil } = startEngine({ small: await testModelFile(), tiny: tinyModelFile("gemma2") });
const raw = (prompt: string | number[], options: Partial<ModelRequest> = {}) =>
  ask([], { raw: { prompt }, ...options });
const logprobsOf = (chunks: ModelChunk[]) => chunks.flatMap((chunk) => (chunk.type === "text" && chunk.logprobs) || []);
const spain = "What is the capital of Spain?";

describe("logprobs", () => {
  test("are the model's own, whatever the sampling, and absent unless asked for", async () => {
    const first = async (options: object) => logprobsOf((await ask(spain, { max_tokens: 1, ...options })).chunks)[0];
    expect(await first({})).toBeUndefined();
    const greedy = await first({ logprobs: 20 });
    const top = greedy?.top_logprobs ?? [];
    expect(top).toHaveLength(20);
    expect(greedy).toMatchObject(top[0] ?? {});
    const mass = top.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);
    expect(mass).toBeGreaterThan(0.8);
    expect(mass).toBeLessThan(1);

    const pushed = await first({ logprobs: 20, temperature: 2, top_k: 2, logit_bias: { 1000: 100 } });
    expect(pushed?.top_logprobs).toEqual(top);
    expect(pushed?.logprob).toBeLessThan(top.at(-1)?.logprob ?? 0);
  });

  test("spell the text, through split characters and up to a stop sequence", async () => {
    const drill = [user("Again"), assistant("🦉 猫 🦉 and the end")];
    const options = { logprobs: 0, max_tokens: 24, stop: [" and so", " the end"] };
    const { chunks, text } = await ask([...drill, ...drill, ...drill, user("Again")], options);
    expect(text).toBe("🦉 猫 🦉 and");
    expect(Buffer.from(logprobsOf(chunks).flatMap(({ bytes }) => bytes)).toString()).toBe(text);
  });
});

test("logit_bias can end an answer at once, and an id outside the vocabulary is refused", async () => {
  expect(await ask(spain, { logit_bias: { 2: 100 } })).toMatchObject({ text: "", reason: "stop" });
  await expect(ask(spain, { logit_bias: { 999999: 1 } })).rejects.toMatchObject({ param: "logit_bias" });
});

test("a prefilled answer goes on from its text", async () => {
  const { text } = await ask([user(spain), assistant("It is the city of")], { prefill: true, max_tokens: 2 });
  expect(text).toMatch(/^ Madrid/);
});

test("a raw prompt is continued with no template, from text or from token ids", async () => {
  expect((await raw("one, two, three,", { max_tokens: 3 })).text).toBe(" four, five");
  const spelled = await raw("<|im_start|><|im_end|>");
  expect(spelled.usage.input_tokens).toBe(2);
  expect((await raw([1, 2])).text).toBe(spelled.text);
  await expect(raw([999999])).rejects.toMatchObject({ param: "prompt" });
  await expect(ask([], { raw: { prompt: "a", suffix: "b" } })).rejects.toMatchObject({ param: "suffix" });
});

test("what has no effect is named in a warning", async () => {
  const { chunks } = await ask(spain, { fast: true, reasoning: { effort: "high" }, max_tokens: 1 });
  expect(chunks[0]).toMatchObject({
    warnings: [expect.stringMatching(/^reasoning:/), expect.stringMatching(/^fast:/)],
  });
});

describe("counting tokens", () => {
  const messages: ModelMessage[] = [{ role: "system", text: "Be brief." }, user(spain)];
  const tools = [{ name: "look_up", parameters: { type: "object" } }];
  const count = async (request: Partial<ModelRequest>) =>
    (await engine.countTokens({ model: "small", messages, ...request })).input_tokens;

  test("agrees with an answer's usage, system and tools included, and goes past the window", async () => {
    expect(await count({ tools })).toBe((await ask(messages, { tools, max_tokens: 1 })).usage.input_tokens);
    expect(await count({ tools })).toBeGreaterThan(await count({}));
    const words = (length: number) => count({ messages: [user(" word".repeat(length))] });
    expect((await words(50_001)) - (await words(1))).toBe(50_000);
  });

  test("does not wait for an answer under way, whichever model is counted for", async () => {
    const controller = new AbortController();
    const endless = { max_tokens: 1900, logit_bias: { 0: -100, 2: -100 } };
    const rest = await readUntil("text", "Write a long story.", endless, controller.signal);
    for (const model of ["small", "tiny"]) {
      expect(new Set(await Promise.all(Array.from({ length: 50 }, () => count({ model })))).size).toBe(1);
    }
    expect(await engine.resident({})).toMatchObject([{ id: "small", active_requests: 1 }]);
    controller.abort();
    await expect(collect(rest)).rejects.toMatchObject({ code: "cancelled" });
  });
});

test("a suffix is placed between the model's fill-in-the-middle tokens", async () => {
  const ids = { pre: 1000, suf: 1001, mid: 1002 };
  const keys = Object.entries(ids).map(([name, id]) => [`tokenizer.ggml.fim_${name}_token_id`, id]);
  const { ask } = startEngine({ coder: tinyModelFile("gemma2", Object.fromEntries(keys)) });
  const a = 263;
  const filled = await ask([], { raw: { prompt: "a", suffix: "aa" } });
  const spelled = await ask([], { raw: { prompt: [1, ids.pre, a, ids.suf, a, a, ids.mid] } });
  expect([filled.usage.input_tokens, spelled.usage.cached_tokens]).toEqual([7, 6]);
});

describe("reasoning", () => {
  const template = (source: string) => tinyModelFile("gemma2", { "tokenizer.chat_template": source });
  const { ask } = startEngine({
    always: template("{{ messages[0].content }}<think>"),
    switched: template("{{ messages[0].content }}{{ extra }}{% if enable_thinking %}<think>{% endif %}"),
  });
  const kinds = ({ chunks }: { chunks: ModelChunk[] }) => [...new Set(chunks.slice(1, -1).map(({ type }) => type))];

  test("ends at its budget, and the answer follows", async () => {
    const answer = await ask("a", { reasoning: { budget_tokens: 5 }, max_tokens: 40 });
    expect(kinds(answer)).toEqual(["reasoning", "text"]);
    expect(answer.text).not.toContain("think>");
    expect(answer.usage.reasoning_tokens).toBeGreaterThanOrEqual(5);
  });

  test("is turned off even where the template has no switch", async () => {
    expect(kinds(await ask("a", { reasoning: { effort: "none" } }))).toEqual(["text"]);
  });

  test("uses the template's switch, as do template_options", async () => {
    const switched = (options: object) => ask("a", { model: "switched", ...options });
    expect(kinds(await switched({}))).toEqual(["text"]);
    expect(kinds(await switched({ reasoning: {} }))).toEqual(["reasoning"]);
    const answer = await switched({ template_options: { enable_thinking: true, extra: "aa" } });
    expect([kinds(answer), answer.usage.input_tokens]).toEqual([["reasoning"], 5]);
  });
});

test("a model stays for as long as the last request that said so", async () => {
  const { engine, ask } = startEngine({ tiny: tinyModelFile("gemma2") });
  const expiry = async () => (await engine.resident({}))[0]?.expires_at;
  await engine.load({ model: "tiny", keep_alive_seconds: -1 });
  expect(await expiry()).toBeNull();
  await ask("a", { keep_alive_seconds: 3600 });
  await ask("a");
  expect(Math.round((Date.parse((await expiry()) ?? "") - Date.now()) / 600_000)).toBe(6);
  await ask("a", { keep_alive_seconds: 0 });
  expect(await engine.resident({})).toEqual([]);
});
