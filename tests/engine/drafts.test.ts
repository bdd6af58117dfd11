import * as fc from "fast-check";
import type { Token } from "node-llama-cpp";
import { expect, test, vi } from "vitest";
import { answerGrammar } from "../../native-host/engine/grammar/answer-grammar.ts";
import { Walker } from "../../native-host/engine/grammar/walker.ts";
import { ForcedText } from "../../native-host/engine/speculation/forced-text.ts";
import { Speculation, Speculator } from "../../native-host/engine/speculation/speculator.ts";
import { hermes, syntaxes } from "../../native-host/engine/tool-calls/families.ts";
import { forcedCalls } from "./forced-calls.ts";
import { matcher, writer } from "./gbnf.ts";

const range = (length: number, from = 0) => Array.from({ length }, (_, index) => (from + index) as Token);

/** Plays a model that writes `answer`, and whose steps take `stepMs` by the number of drafted tokens. */
async function play(shared: Speculation, prompt: Token[], answer: Token[], stepMs = (n: number) => 20 + 5 * n) {
  const speculator = new Speculator(shared, prompt);
  const counts = { steps: 0, drafted: 0 };
  speculator.begin();
  for (let at = 0; at < answer.length; counts.steps++) {
    const draft = await speculator.draft(answer.length - at - 1);
    const miss = draft.findIndex((token, index) => token !== answer[at + index]);
    const written = answer.slice(at, at + (miss < 0 ? draft.length : miss) + 1);
    speculator.learn(written, draft.length, stepMs(draft.length));
    counts.drafted += draft.length;
    at += written.length;
  }
  speculator.end();
  return counts;
}

test("a copy with a small change takes few steps", async () => {
  const { steps, drafted } = await play(new Speculation(false), range(400), range(400).with(200, 999 as Token));
  expect(steps).toBeLessThan(50);
  expect(drafted).toBeLessThan(440);
});

test("drafts that are always wrong stop, and start again when they would be right", async () => {
  // Every token has been seen before, and is never followed by the same one twice.
  const misleading = [1, 3, 7, 9].flatMap((stride) => range(100).map((n) => ((n * stride) % 100) as Token));
  // The answer opens like a copy, which invites the first drafts.
  const [prompt, answer] = [misleading.slice(0, 100), [...range(3, 50), ...misleading.slice(100)]];
  const cheap = (drafted: number) => 20 + drafted;
  const wrong = await play(new Speculation(true), prompt, answer, cheap);
  expect(wrong.drafted).toBeGreaterThan(0);
  expect(wrong.drafted).toBeLessThan(answer.length / 10);
  const mended = await play(new Speculation(true), prompt, [...answer, ...prompt], cheap);
  expect(mended.steps - wrong.steps).toBeLessThan(25);
});

test("drafts are shorter where a drafted token is measured to cost more", async () => {
  const edited = range(600).map((token) => (token % 9 === 8 ? ((token + 1000) as Token) : token));
  const cheap = await play(new Speculation(false), range(600), edited, (drafted) => 20 + drafted);
  const dear = await play(new Speculation(false), range(600), edited, (drafted) => 20 + 12 * drafted);
  expect(dear.drafted).toBeLessThan(cheap.drafted);
});

test("short drafts stop where any batch is measured to cost much more than one token", async () => {
  const edited = range(600).map((token) => (token % 5 === 4 ? ((token + 1000) as Token) : token));
  const run = (stepMs) => play(new Speculation(false), range(600), edited, stepMs);
  const smooth = await run((drafted) => 20 + 2 * drafted);
  const stepped = await run((drafted) => (drafted ? 60 + 5 * drafted : 20));
  expect(stepped.drafted).toBeLessThan(smooth.drafted / 4);
});

test.each([
  ["is used while it saves time", 1, 1, 60, 120],
  ["rests when it is wrong", 2, 1, 6, 30],
  ["rests when it is right but slow", 1, 200, 6, 30],
])("a draft model %s", async (_, stride, ms, leastCalls, mostCalls) => {
  let now = 0;
  using _clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  const ground = { prior: 0.9 };
  const guess = vi.fn(async (history: Token[], most: number) => {
    now += ms;
    return range(Math.min(4, most), (history.at(-1) ?? 0) + stride).map((token) => ({ token, ground }));
  });
  await play(new Speculation(false, { behind: () => 1, guess }), range(1), range(400, 1));
  expect(guess.mock.calls.length).toBeGreaterThanOrEqual(leastCalls);
  expect(guess.mock.calls.length).toBeLessThanOrEqual(mostCalls);
});

test("a grammar's keys, punctuation and the rest of an enum are drafted, in the model's own spacing", () => {
  const properties = { size: { enum: ["small", "large"] }, note: { type: "string" }, done: { type: "boolean" } };
  const response_format = { schema: { type: "object", properties, required: Object.keys(properties) } };
  const shape = { tools: [], response_format, opening: "answer" as const };
  const { gbnf } = answerGrammar(shape, { syntax: hermes, reasoningTags: undefined });
  const bytes = (token: Token) => Uint8Array.of(token);
  const encodeContinuation = (text: string) => [...Buffer.from(text)] as Token[];
  const after = (text: string) => {
    const forced = new ForcedText(Walker.start(gbnf), { bytes, encodeContinuation });
    for (const token of encodeContinuation(text)) forced.read(token);
    return String.fromCharCode(...forced.ahead().map(({ token }) => token));
  };
  expect(after('{"size":"l')).toBe('arge", "note":"');
  expect(after('{\n\t"size": "s')).toBe('mall",\n\t"note": "');
  expect(after('{"size": "small", "note": "é')).toBe("");
  expect(after('{"size": "small", "note": "a,b: c"')).toBe(', "done": ');
});

const requests = await forcedCalls(6);

test.each([...syntaxes.entries()])("the walker follows the grammar of syntax %i as llama.cpp does", (_, syntax) => {
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed: 1, numRuns: 5003 });
  let drawn = 0;
  const random = () => (numbers[drawn++ % numbers.length] ?? 0) / 10_000;
  let refused = 0;
  for (const { tools = [], tool_choice } of requests) {
    const { gbnf } = answerGrammar({ tools, tool_choice, opening: "answer" }, { syntax, reasoningTags: undefined });
    const [write, fits, start] = [writer(gbnf), matcher(gbnf), Walker.start(gbnf)];
    for (const text of Array.from({ length: 4 }, () => write(random)).filter((text) => text !== undefined)) {
      expect(start.after(text).lost, text).toBe(false);
      const damaged = [...text].toSpliced(Math.floor(random() * text.length), 0, "x").join("");
      if (!start.after(damaged).lost) continue;
      expect(fits(damaged), damaged).toBe(false);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(3);
});
