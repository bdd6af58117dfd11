import { expect, test } from "vitest";
import { assistant, startEngine, user } from "./engine-fixture.ts";
import { filler, tinyModelFile } from "./tiny-model.ts";

test.each([
  ["a sliding-window model", "gemma2", 600],
  ["a recurrent model", "mamba", 0],
] as const)("%s answers from its cache as it does from nothing", async (_, architecture, keptAfterEdit) => {
  const file = tinyModelFile(architecture);
  const { engine, ask } = startEngine({ tiny: file });
  const opening = user(filler(900));
  const followUp = [opening, assistant("Another answer"), user("And?")];
  const edited = [user(`${filler(700)} and something else`)];

  const first = await ask([opening]);
  const warm = [await ask(followUp), await ask(edited)];
  expect(warm[0]?.usage.cached_tokens).toBeGreaterThanOrEqual(first.usage.input_tokens - 8);
  expect(warm[1]?.usage.cached_tokens).toBeGreaterThanOrEqual(keptAfterEdit);
  expect(warm[1]?.usage.cached_tokens).toBeLessThan(keptAfterEdit * 1.25 + 1);
  expect(warm[0]?.text).not.toBe(warm[1]?.text);

  for (const [index, messages] of [followUp, edited].entries()) {
    await engine.clearCache({});
    expect(await ask(messages)).toMatchObject({ text: warm[index]?.text, usage: { cached_tokens: 0 } });
  }
});

test("a prompt has one BOS whether or not the template writes it, and a template's tags cannot be typed", async () => {
  const template = (source: string) => tinyModelFile("gemma2", { "tokenizer.chat_template": source });
  const { ask } = startEngine({
    writes: template("{{ bos_token }}{{ messages[0].content }}<think>"),
    omits: template("{{ messages[0].content }}<think>"),
  });
  const count = async (model: string, text: string) => (await ask(text, { model })).usage.input_tokens;
  expect(await count("writes", "a")).toBe(3);
  expect(await count("omits", "a")).toBe(3);
  expect(await count("omits", "a<think></s>")).toBe(3 + "<think></s>".length);

  const { chunks, text, usage } = await ask("a", { model: "omits" });
  expect([chunks[1]?.type, text, usage.reasoning_tokens]).toEqual(["reasoning", "", 12]);
});

test("an answer that reaches the end of the context is cut off there, and its prompt is never shifted", async () => {
  const { ask } = startEngine({ tiny: tinyModelFile("gemma2") }, { ROOST_CONTEXT_SIZE: "256" });
  const { reason, usage } = await ask(filler(200), { max_tokens: undefined });
  expect([reason, usage.input_tokens + usage.output_tokens]).toEqual(["length", 256]);
  expect((await ask(filler(200))).usage.cached_tokens).toBe(usage.input_tokens - 1);
  await expect(ask(filler(200 + usage.output_tokens))).rejects.toMatchObject({ details: { prompt_tokens: 256 } });
});

test.each([
  ["llama", 200_000],
  ["gemma2", 32_768],
] as const)("a %s model trained on 200,000 tokens gets a context of %i", async (architecture, expected) => {
  const tiny = tinyModelFile(architecture, { [`${architecture}.context_length`]: 200_000 });
  const { engine, ask } = startEngine({ tiny }, { ROOST_CONTEXT_SIZE: "" });
  await ask("a");
  expect((await engine.status({})).models).toMatchObject([{ context_size: expected }]);
});
