import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { childEnvironment } from "../../native-host/engine/settings.ts";
import { temporaryFolder } from "../support/folders.ts";
import { thorough } from "../support/lanes.ts";
import { testModelFile } from "../support/test-model.ts";
import { collect, isAlive, startEngine, user } from "./engine-fixture.ts";
import { tinyModelFile } from "./tiny-model.ts";

const small = await testModelFile();
const tiny = tinyModelFile("gemma2");
const story = "Write a long story about a lighthouse.";

afterEach(() => void vi.useRealTimers());

test(
  "the engine starts on first need, and leaves after 15 idle minutes, on unload and on close",
  thorough,
  async () => {
    const { engine, pids, ask } = startEngine({ tiny });
    expect([await engine.resident({}), pids]).toEqual([[], []]);

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    await ask("Hi");
    vi.advanceTimersByTime(14 * 60_000);
    expect(await engine.resident({})).toHaveLength(1);
    vi.advanceTimersByTime(60_000);
    expect(await engine.resident({})).toEqual([]);
    vi.useRealTimers();

    await ask("Hi");
    await engine.unload({ model: "another" });
    expect(pids.map(isAlive)).toEqual([false, true]);
    await engine.unload({ model: "tiny" });
    expect(pids.map(isAlive)).toEqual([false, false]);

    await ask("Hi");
    await engine.close();
    expect(pids.map(isAlive)).toEqual([false, false, false]);
    await expect(ask("Hi")).rejects.toMatchObject({ code: "unavailable" });
  },
);

test("when the engine is killed its answer fails, and the next request starts a new one", async () => {
  const { engine, pids, ask, readUntil } = startEngine({ small });
  const rest = await readUntil("text", story, { max_tokens: 1500 });
  process.kill(pids[0] as number, "SIGKILL");
  await expect(collect(rest)).rejects.toMatchObject({ code: "engine_failed" });
  expect(await engine.resident({})).toEqual([]);
  expect((await ask("What is the capital of Spain?")).text).toContain("Madrid");
});

test("another model, or an unload, waits for the answer under way", thorough, async () => {
  const { engine, pids, ask, readUntil } = startEngine({ small, tiny });
  const rest = await readUntil("text", story, { max_tokens: 40 });
  await engine.unload({ model: "small" });
  await ask("Hi", { model: "tiny" });
  expect((await collect(rest)).usage.output_tokens).toBe(40);
  await ask("Hi");
  expect(await engine.resident({})).toMatchObject([{ id: "small" }]);
  expect(pids.map(isAlive)).toEqual([false, false, true]);
});

test("a request past the queue's limit is told to retry, and the others are answered", async () => {
  const { ask } = startEngine({ tiny });
  const results = await Promise.allSettled(Array.from({ length: 65 }, () => ask("Hi", { max_tokens: 1 })));
  expect(results.filter(({ status }) => status === "rejected")).toMatchObject([{ reason: { code: "rate_limited" } }]);
});

test(
  "a damaged GGUF is named as such, even one that aborts the process, and other models still work",
  thorough,
  async () => {
    const write = (content: Buffer | string) => {
      const path = join(temporaryFolder(), "damaged.gguf");
      writeFileSync(path, content);
      return path;
    };
    const damaged = {
      text: write("<html>Not found</html>"),
      "cut-in-header": write(readFileSync(tiny).subarray(0, 4000)),
      "cut-in-weights": write(readFileSync(tiny).subarray(0, -4000)),
    };
    const aborts = tinyModelFile("gemma2", { "gemma2.block_count": 0 });
    const { ask } = startEngine({ tiny, aborts, ...damaged });
    for (const model of Object.keys(damaged)) {
      const message = expect.stringContaining(`roost rm ${model}`);
      await expect(ask("Hi", { model })).rejects.toMatchObject({ code: "model_invalid", message });
    }
    const message = expect.stringContaining("SIGABRT");
    await expect(ask("Hi", { model: "aborts" })).rejects.toMatchObject({ code: "model_invalid", message });
    expect((await ask("Hi")).usage.output_tokens).toBe(12);
  },
);

test.each<Partial<ModelRequest>>([
  { logprobs: 21 },
  { prefill: true, messages: [user("a"), user("b")] },
  { raw: { prompt: "a" } },
  { messages: [{ role: "user", parts: [{ type: "file", url: "data:application/pdf;base64," }] }] },
  { tool_choice: "required" },
  { tool_choice: { name: "file_read" } },
  { repeat_penalty: 0 },
  { messages: [] },
  { messages: [{ role: "user", parts: [{ type: "image", url: "data:image/png;base64," }] }] },
])("%j is refused by name without loading a model", async (options) => {
  const { pids, ask } = startEngine({ tiny });
  await expect(ask("Hi", options)).rejects.toMatchObject({ code: "invalid_request", param: Object.keys(options)[0] });
  expect(pids).toEqual([]);
});

test("a setting that is not a number is named", () => {
  expect(() => startEngine({ tiny }, { ROOST_THREADS: "many" })).toThrow(/ROOST_THREADS is "many"/);
});

test("the engine gets GPU settings and none of the owner's keys", () => {
  const passed = childEnvironment({ CUDA_VISIBLE_DEVICES: "1", HF_TOKEN: "secret", OPENAI_API_KEY: "secret" });
  expect(passed.CUDA_VISIBLE_DEVICES).toBe("1");
  expect(Object.values(passed)).not.toContain("secret");
});

test("a model's window is the context that it got, also once it is unloaded", async () => {
  const { engine, pids, ask } = startEngine({ tiny }, { ROOST_CONTEXT_SIZE: "300" });
  await ask("Hi");
  expect(await engine.window({ model: "tiny" })).toBe(300);
  await engine.unload({ model: "tiny" });
  expect([await engine.window({ model: "tiny" }), pids.map(isAlive)]).toEqual([300, [false]]);
});
