import { expect, test } from "vitest";
import type { EmbeddingRequest } from "../../contracts/model-port.ts";
import { collect, startEngine } from "./engine-fixture.ts";
import { tinyModelFile } from "./tiny-model.ts";

const { engine, pids, ask, readUntil } = startEngine({ chat: tinyModelFile("gemma2"), embed: tinyModelFile("bert") });
const embed = (input: EmbeddingRequest["input"], options: Partial<EmbeddingRequest> = {}) =>
  engine.embed({ model: "embed", input, ...options });
const ids = (length: number) => Array.from({ length }, (_, index) => 300 + (index % 500));

test("each input gets its own vector of length 1, in order, from text or from token ids", async () => {
  const input = Array.from({ length: 20 }, (_, index) => "a".repeat(index + 1));
  const { vectors, warnings } = await embed(input);
  expect([new Set(vectors.map(String)).size, warnings]).toEqual([20, []]);
  for (const vector of vectors) expect(Math.hypot(...vector)).toBeCloseTo(1);
  expect(await embed([input[17] ?? "", [262]])).toMatchObject({ vectors: [vectors[17], vectors[0]], input_tokens: 21 });
});

test("dimensions shortens a vector and keeps its length at 1", async () => {
  const [vector = []] = (await embed(["a"], { dimensions: 8 })).vectors;
  expect(vector).toHaveLength(8);
  expect(Math.hypot(...vector)).toBeCloseTo(1);
  await expect(embed(["a"], { dimensions: 65 })).rejects.toMatchObject({ param: "dimensions" });
});

test("an input past the window is refused by its index, or cut when that is asked for", async () => {
  await expect(embed([...Array(9).fill("a"), ids(512)])).rejects.toMatchObject({
    code: "context_overflow",
    param: "input[9]",
    details: { prompt_tokens: 513, context_window: 512 },
  });
  expect(await embed([ids(900)], { truncate: true })).toEqual({
    ...(await embed([ids(511)])),
    warnings: [expect.stringContaining("901")],
  });
  await expect(embed([[99_999]])).rejects.toMatchObject({ code: "invalid_request", param: "input[0]" });
});

test("a chat model embeds with a warning, and an embedding model does not chat", async () => {
  const { vectors, warnings } = await embed(["a", ids(700)], { model: "chat" });
  expect(vectors[0]).not.toEqual(vectors[1]);
  expect(warnings).toEqual([expect.stringContaining("embedding model")]);
  await expect(ask("a", { model: "embed" })).rejects.toMatchObject({ code: "invalid_request", param: "model" });
});

test("embeddings and answers take turns, and neither model is loaded again", async () => {
  const alone = await ask("a", { max_tokens: 300 });
  const rest = await readUntil("start", "a", { max_tokens: 300 });
  await Promise.all([embed(Array(40).fill("a")), embed(["aa"])]);
  expect((await collect(rest)).text).toBe(alone.text);
  expect(await engine.resident({})).toMatchObject([{ id: "chat" }, { id: "embed" }]);
  expect(pids).toHaveLength(2);
});
