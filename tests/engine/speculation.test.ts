import { type LlamaContextSequence, LlamaGrammar, type Token } from "node-llama-cpp";
import { describe, expect, test } from "vitest";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { scratchFile } from "../../native-host/engine/cache/folder.ts";
import { Generation } from "../../native-host/engine/decoding/generation.ts";
import { internalsOf } from "../../native-host/engine/decoding/library-internals.ts";
import { type Sampled, Sampler } from "../../native-host/engine/decoding/sampler.ts";
import { Constraints } from "../../native-host/engine/grammar/constraints.ts";
import { createContext } from "../../native-host/engine/loading/context.ts";
import { openDevice } from "../../native-host/engine/loading/device.ts";
import { buildPrompt } from "../../native-host/engine/prompt/build-prompt.ts";
import { ChatTemplate } from "../../native-host/engine/prompt/chat-template.ts";
import { Vocabulary } from "../../native-host/engine/prompt/vocabulary.ts";
import { readSettings } from "../../native-host/engine/settings.ts";
import { DraftModel } from "../../native-host/engine/speculation/draft-model.ts";
import { ForcedText } from "../../native-host/engine/speculation/forced-text.ts";
import { loadSpeculation } from "../../native-host/engine/speculation/load-speculation.ts";
import { Speculation, Speculator } from "../../native-host/engine/speculation/speculator.ts";
import { temporaryFolder } from "../support/folders.ts";
import { testModelFile } from "../support/test-model.ts";
import { user } from "./engine-fixture.ts";
import { tinyModelFile } from "./tiny-model.ts";

const llama = await openDevice(1, console.error);

async function open(modelPath: string) {
  const context = await createContext(await llama.loadModel({ modelPath }), {
    contextSize: 2048,
    scratchFile: () => scratchFile(temporaryFolder(), "model"),
  });
  if (!context) throw new Error("no context");
  return context;
}

type Task = Partial<ConstructorParameters<typeof Generation>[0]> & { prompt: Token[]; limit: number };

/** Runs one answer, and checks after every step that the sequence holds no token that was only guessed. */
async function run(sequence: LlamaContextSequence, task: Task, request: object, grammar?: LlamaGrammar) {
  const sampled: Sampled[] = [];
  const generation = new Generation({
    signal: new AbortController().signal,
    createSampler: () => new Sampler(sequence, request as ModelRequest, task.limit, grammar),
    forced: () => [],
    ...task,
    onToken(one) {
      sampled.push(one);
      return task.onToken?.(one) ?? "continue";
    },
  });
  await sequence.adaptStateToTokens(task.prompt.slice(0, -1), false);
  generation.begin(sequence);
  for (let steps = 1; ; steps++) {
    const outcome = await generation.step(sequence, 128);
    const tokens = sampled.map(({ token }) => token);
    expect(sequence.contextTokens).toEqual([...task.prompt, ...tokens].slice(0, sequence.nextTokenIndex));
    if (!outcome) continue;
    generation.dispose();
    return { ...outcome, sampled, tokens, steps };
  }
}

describe("on the real model", async () => {
  const context = await open(await testModelFile());
  const { model } = context;
  const sequence = context.getSequence();
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  const vocabulary = new Vocabulary(model, source ?? "");
  const template = new ChatTemplate(source, vocabulary);
  const constraints = new Constraints(llama, template);

  const object = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
  const text = { type: "string", maxLength: 20 };
  const book = object({ title: text, author_name: text, in_print: { type: "boolean" }, page_count: { const: 600 } });
  const edit = { name: "file_edit", description: "Edit", parameters: object({ path: text, new_string: text }) };
  const code =
    "def area(width, height):\n    return width * height\n\ndef volume(width, height, depth):\n    return area(width, height) * depth\n";

  test.each([
    ["text", "Describe how a glacier forms.", {}, 0],
    ["a rewrite", `\`\`\`python\n${code}\`\`\`\nRepeat this file, with depth renamed to length.`, {}, 12],
    ["JSON", "Describe Moby Dick.", { response_format: { schema: book } }, 12],
    ["a tool call", "Put 60 in src/config.py.", { tools: [edit], tool_choice: { name: "file_edit" } }, 12],
  ])("%s is the same with drafts as without, up to a near-tie", async (_, question, options, leastAccepted) => {
    const request = { model: "small", messages: [user(question)], temperature: 0, logprobs: 0, ...options };
    const built = buildPrompt(request, { model, vocabulary, template });
    const constraint = constraints.for(request, built.opening);
    const task = { prompt: built.encode(), limit: 44 };
    const forced = constraint && new ForcedText(constraint.start, vocabulary);
    const speculator = new Speculator(new Speculation(false), task.prompt, forced);
    const plain = await run(sequence, task, request, constraint?.grammar);
    const drafted = await run(sequence, { ...task, speculator }, request, constraint?.grammar);

    expect(drafted.acceptedTokens).toBeGreaterThanOrEqual(leastAccepted);
    expect(drafted.steps).toBe(drafted.outputTokens - drafted.acceptedTokens);
    const parting = plain.tokens.findIndex((token, index) => token !== drafted.tokens[index]);
    if (parting < 0) expect(drafted.tokens).toEqual(plain.tokens);
    // Where they part, each run must find its own token about as likely as the other finds its.
    for (const [index, { likelihood }] of plain.sampled.slice(0, parting < 0 ? undefined : parting + 1).entries()) {
      const chances = [likelihood, drafted.sampled[index]?.likelihood].map((one) =>
        Math.exp(one?.logprob ?? Number.NaN),
      );
      expect(Math.max(...chances) - Math.min(...chances)).toBeLessThan(0.1);
    }
  });

  test("a draft model guesses what the model writes, also after a guess of its own was passed over", async () => {
    const draftModel = new DraftModel(context.getSequence(), Number.POSITIVE_INFINITY);
    await draftModel.guess(vocabulary.encode("Monday, Tuesday, Wednesday,"), 4);
    const prompt = vocabulary.encode("Monday, Tuesday, Wednesday, 1, 2, 3, 4, 5, 6,");
    const guessed = (await draftModel.guess(prompt, 4))?.map(({ token }) => token) ?? [];
    expect(guessed.length).toBeGreaterThan(1);
    expect((await run(sequence, { prompt, limit: guessed.length }, { temperature: 0 })).tokens).toEqual(guessed);
  });

  test("a draft model with another vocabulary is left out, with a warning that says so", async () => {
    const speculation = await loadSpeculation(context, { draftModelPath: tinyModelFile("gemma2") });
    expect(speculation?.draftModel).toBeUndefined();
    expect(speculation?.warnings).toEqual([expect.stringMatching(/gemma2.gguf is not used, because its vocabulary/)]);
  });
});

describe("on a model whose weights are not rounded", async () => {
  const context = await open(tinyModelFile("gemma2"));
  const sequence = context.getSequence();
  const words = (length: number) => Array.from({ length }, (_, index) => (300 + ((index * index) % 701)) as Token);
  const task = { prompt: words(50), limit: 60 };
  const noEnd = { 2: -100, 4: -100 };

  /** Knows the answer, and gets every seventh token wrong. */
  function oracle(answer: Token[]) {
    const guesses = answer.map((token, index) => (index % 7 === 6 ? token + 1 : token));
    let at = 0;
    const learn = (written: Token[]) => {
      at += written.length;
    };
    const draft = async (room: number) => guesses.slice(at, at + Math.min(room, 5));
    return { begin() {}, end() {}, learn, draft } as unknown as Speculator;
  }

  test.each([
    ["a seed", { temperature: 1.5, top_k: 8 }],
    ["penalties", { temperature: 0.7, repeat_penalty: 1.4, presence_penalty: 1, frequency_penalty: 0.5 }],
    ["a bias", { temperature: 1, logit_bias: { ...noEnd, 400: 3 } }],
    ["a grammar", { temperature: 1 }, 'root ::= (" w" [1-4] [0-9]*)+'],
  ])("%s gives the same tokens whatever is drafted", async (_, options, gbnf?: string) => {
    const request = { seed: 7, logit_bias: noEnd, ...options };
    const grammar = gbnf ? new LlamaGrammar(llama, { grammar: gbnf }) : undefined;
    const plain = await run(sequence, task, request, grammar);
    const drafted = await run(sequence, { ...task, speculator: oracle(plain.tokens) }, request, grammar);
    expect(new Set(plain.tokens).size).toBeGreaterThan(10);
    expect(drafted).toMatchObject({ tokens: plain.tokens, reason: "length", outputTokens: 60 });
    expect(drafted.acceptedTokens).toBeGreaterThan(30);
    expect(drafted.draftedTokens).toBeGreaterThan(drafted.acceptedTokens);
  });

  test("a stop, or a token that must come next, takes effect in the middle of a draft", async () => {
    const request = { seed: 7, temperature: 1, logit_bias: noEnd };
    const interrupted = () => {
      let count = 0;
      const onToken = () => (++count === 18 ? ("stop" as const) : ("continue" as const));
      return { ...task, onToken, forced: () => (count === 3 ? words(2) : []) };
    };
    const plain = await run(sequence, interrupted(), request);
    const drafted = await run(sequence, { ...interrupted(), speculator: oracle(plain.tokens) }, request);
    expect(drafted).toMatchObject({ tokens: plain.tokens, reason: "stop", outputTokens: 18 });
    expect(drafted.acceptedTokens).toBeGreaterThan(5);
  });

  test("the cache grows for a long prompt or a saved state, and keeps what the other sequences hold", async () => {
    const request = { seed: 7, temperature: 1, logit_bias: noEnd };
    const growing = await open(tinyModelFile("llama"));
    const [one, other] = [growing.getSequence(), growing.getSequence()];
    const long = { prompt: words(1500), limit: 20 };
    const before = await run(one, task, request);
    const room = internalsOf(growing)._ctx;
    const grown = await run(other, long, request);
    expect(internalsOf(growing)._ctx).not.toBe(room);
    expect(await run(one, task, request)).toMatchObject({ tokens: before.tokens, cachedTokens: 49 });

    const file = `${temporaryFolder()}/state`;
    await other.saveStateToFile(file);
    const fresh = (await open(tinyModelFile("llama"))).getSequence();
    await fresh.loadStateFromFile(file, { acceptRisk: true });
    expect(await run(fresh, long, request)).toMatchObject({ tokens: grown.tokens, cachedTokens: 1499 });
  });
});

test("a recurrent model does not speculate, and nor does any with ROOST_SPECULATION=0", async () => {
  const context = await open(tinyModelFile("gemma2"));
  expect(await loadSpeculation(context, readSettings({}))).toBeDefined();
  expect(await loadSpeculation(context, readSettings({ ROOST_SPECULATION: "0" }))).toBeUndefined();
  expect(await loadSpeculation(await open(tinyModelFile("mamba")), {})).toBeUndefined();
});
