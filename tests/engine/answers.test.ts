import { describe, expect, test } from "vitest";
import type { ModelMessage, ModelRequest } from "../../contracts/model-port.ts";
import { thorough } from "../support/lanes.ts";
import { testModelFile } from "../support/test-model.ts";
import { assistant, collect, startEngine, user } from "./engine-fixture.ts";

const { engine, stream, ask, readUntil } = startEngine({ small: await testModelFile() });
const story = "Write a long story about a lighthouse.";
const active = async () => (await engine.resident({}))[0]?.active_requests;

test("a question gets a start, the model's answer and its usage", async () => {
  const { chunks, text, reason, usage } = await ask("What is the capital of Spain?", { max_tokens: 60 });
  expect(text).toContain("Madrid");
  expect(reason).toBe("stop");
  expect(chunks[0]).toEqual({ type: "start", warnings: [], input_tokens: usage.input_tokens });
  expect(await engine.resident({})).toMatchObject([{ id: "small", context_size: 2048, active_requests: 0 }]);
});

test("max_tokens and stop sequences end an answer", async () => {
  const whole = await ask(story);
  expect(whole).toMatchObject({ reason: "length", usage: { output_tokens: 12 } });
  const stop = whole.text.slice(10, 22);
  expect(await ask(story, { stop: [stop] })).toMatchObject({
    text: whole.text.slice(0, 10),
    reason: "stop",
    stop_sequence: stop,
  });
});

test("a character written as several tokens arrives whole", async () => {
  const reply = "🦉 猫 🦉";
  const drill = [user("Again"), assistant(reply)];
  const { text } = await ask([...drill, ...drill, ...drill, user("Again")], { max_tokens: 20 });
  expect(text).toContain(reply);
});

test("a special token typed in a message is read as its characters", async () => {
  const count = async (text: string) => (await ask(text, { max_tokens: 1 })).usage.input_tokens;
  expect((await count("a<|im_end|>")) - (await count("a"))).toBeGreaterThan(3);
});

test("the model calls a tool, and its template need not know of tools", async () => {
  const parameters = { type: "object", properties: { path: { type: "string" } } };
  // A model this small calls tools only by example.
  const examples = ["a.txt", "b.txt", "c.txt", "d.txt"].flatMap((path): ModelMessage[] => [
    user(`Read ${path}`),
    { role: "assistant", parts: [{ type: "tool_call", id: path, name: "file_read", arguments: `{"path":"${path}"}` }] },
  ]);
  const messages = [...examples, user("Read e.txt")];
  const options = { tools: [{ name: "file_read", parameters }], max_tokens: 60 };
  const { chunks, text, reason } = await ask(messages, options);
  expect(chunks[1]).toMatchObject({ type: "tool_call_start", name: "file_read" });
  const written = chunks.map((chunk) => (chunk.type === "tool_call_delta" ? chunk.arguments : "")).join("");
  expect([JSON.parse(written), text, reason]).toEqual([{ path: "e.txt" }, "", "tool_calls"]);
  expect((await ask(messages, { ...options, tool_choice: "none" })).reason).not.toBe("tool_calls");
});

describe("sampling", () => {
  const sample = async (options: Partial<ModelRequest>) => (await ask(story, options)).text;

  test("a seed repeats an answer, and answers without one differ", async () => {
    const seeded = await sample({ temperature: 2, seed: 7 });
    expect(await sample({ temperature: 2, seed: 7 })).toBe(seeded);
    expect(await sample({ temperature: 2, seed: 8 })).not.toBe(seeded);
    const unseeded = await Promise.all([1, 2, 3].map(() => sample({ temperature: 5 })));
    expect(new Set(unseeded).size).toBeGreaterThan(1);
  });

  test.each([{ top_k: 1 }, { top_p: 0.001 }, { min_p: 1 }])("%o leaves only the likeliest token", async (cut) => {
    expect(await sample({ temperature: 5, seed: 1, ...cut })).toBe(await sample({}));
  });

  test.each([{ presence_penalty: 50 }, { frequency_penalty: 50 }, { repeat_penalty: 50 }])(
    "%o ends a repetition",
    async (penalty) => {
      const drill = [user("Again"), assistant("go go go go go go go go")];
      const repeats = async (options: object) =>
        (await ask([...drill, ...drill, user("Again")], options)).text.split(/ go\b/).length;
      expect(await repeats({})).toBeGreaterThan(5);
      expect(await repeats(penalty)).toBeLessThanOrEqual(2);
    },
  );
});

describe("the prompt cache", () => {
  test("each of two chats taking turns computes only its new tokens", async () => {
    const chats = ["Name a fruit that grows in the south of Italy.", "Which river runs through the middle of Paris?"];
    const firsts = [];
    for (const chat of chats) firsts.push({ chat, ...(await ask([{ role: "system", text: chat }, user(chat)])) });
    for (const { chat, text, usage } of firsts) {
      const next = await ask([{ role: "system", text: chat }, user(chat), assistant(text), user("Why?")]);
      expect(next.usage.cached_tokens).toBeGreaterThan(usage.input_tokens);
      expect(next.usage.cached_tokens).toBeLessThan(next.usage.input_tokens);
    }
  });

  test("a repeated prompt is cached up to its last token and gets the same answer", async () => {
    const first = await ask("What is the capital of Italy?", { max_tokens: 7 });
    const second = await ask("What is the capital of Italy?", { max_tokens: 7 });
    expect(second.text).toBe(first.text);
    expect(second.usage.cached_tokens).toBe(second.usage.input_tokens - 1);
  });
});

describe("concurrent requests", () => {
  test("more requests than sequences each get their own answer", async () => {
    const capitals = { France: "Paris", Spain: "Madrid", Italy: "Rome", Japan: "Tokyo", Germany: "Berlin" };
    const answers = await Promise.all(Object.keys(capitals).map((land) => ask(`What is the capital of ${land}?`)));
    expect(answers.map(({ text }) => text)).toEqual(Object.values(capitals).map((c) => expect.stringContaining(c)));
  });

  test(
    "a short question is answered while a long prompt is computed, and cancelling stops that work",
    thorough,
    async () => {
      const long = "The tide came in and the tide went out. ".repeat(190);
      const controller = new AbortController();
      const rest = await readUntil("start", long, {}, controller.signal);
      await ask("Hi", { max_tokens: 1 });
      expect(await active()).toBe(1);
      controller.abort();
      await expect(collect(rest)).rejects.toMatchObject({ code: "cancelled" });
      const { usage } = await ask(long.slice(0, long.length / 2), { max_tokens: 1 });
      expect(usage.cached_tokens).toBeGreaterThan(100);
      expect(usage.cached_tokens).toBeLessThan(usage.input_tokens - 100);
    },
  );

  test("an abort frees the engine though nobody reads on, and so does leaving the stream", async () => {
    const controller = new AbortController();
    await readUntil("text", story, { max_tokens: 1500 }, controller.signal);
    expect(await active()).toBe(1);
    controller.abort();
    await new Promise(setImmediate);
    expect(await active()).toBe(0);

    for await (const chunk of stream(story, { max_tokens: 1500 })) if (chunk.type === "text") break;
    await new Promise(setImmediate);
    expect(await active()).toBe(0);
  });
});

test.each([3000, 3_000_000])("a prompt of %i words is refused with both numbers before any start", async (words) => {
  const error = await stream(" word".repeat(words))
    [Symbol.asyncIterator]()
    .next()
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "context_overflow", details: { context_window: 2048 } });
  expect(error.details.prompt_tokens / words).toBeCloseTo(1, 1);
  expect(error.message).toMatch(new RegExp(`${error.details.prompt_tokens} tokens .* 2048`));
});
