import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { AnswerReader } from "../../native-host/engine/answer/answer-reader.ts";
import { thinkTags } from "../../native-host/engine/answer/reasoning-tags.ts";
import { hermes } from "../../native-host/engine/tool-calls/hermes.ts";

type Options = Partial<ModelRequest> & { prompt?: string; ending?: "stop" | "length" };

const tools = ["read", "read_all"].map((name) => ({ name, parameters: {} }));
const call = '{"name": "read", "arguments": {"path": "a"}}';
const tagged = `<tool_call>\n${call}\n</tool_call>`;
const readA = 'read{"path": "a"}';

function read(pieces: string[], { prompt = "", ending = "stop", ...request }: Options = {}) {
  const answer = { text: "", reasoning: "" };
  const calls = new Map<string, string>();
  const reader = new AnswerReader(
    { tags: thinkTags, opening: prompt ? "reasoning" : "undecided", request: { tools, ...request }, syntax: hermes },
    (piece) => {
      if (piece.type === "tool_call_start") calls.set(piece.id, piece.name);
      else if (piece.type === "tool_call_delta") calls.set(piece.id, calls.get(piece.id) + piece.arguments);
      else answer[piece.type] += piece.text;
    },
  );
  for (const piece of pieces) if (!reader.stopped) reader.read(piece);
  return { ...reader.finish(ending), ...answer, calls: [...calls.values()] };
}

const trickyArguments = '{"text": "}\\" </tool_call> 🦉", "more": [{"a": 1}]}';

test.each<[string, string, Partial<ReturnType<typeof read>>, Options?]>([
  ["a stop sequence", "go HALT now", { text: "go ", stop_sequence: "HALT" }, { stop: ["", "HALT"] }],
  ["the beginning of a stop sequence", "go HAL", { text: "go HAL" }, { stop: ["HALT"] }],
  ["overlapping stop sequences", "abcd", { text: "a", stop_sequence: "bc" }, { stop: ["abcd", "bc"] }],
  ["reasoning", "\n<think>\nOne.\n\nTwo.\n</think>\n\nSo.", { reasoning: "One.\n\nTwo.", text: "So." }],
  ["reasoning that the prompt opened", "Hm.</think>So.", { reasoning: "Hm.", text: "So." }, { prompt: "<think>\n" }],
  ["reasoning cut off", "<think>Hm </th", { reasoning: "Hm </th", reason: "length" }, { ending: "length" }],
  [
    "a call or stop in reasoning",
    `<think>${tagged}.</think>A`,
    { reasoning: `${tagged}.`, text: "A" },
    { stop: ["."] },
  ],
  ["a think tag inside an answer", "Write <think> first.\n", { text: "Write <think> first.\n" }],
  ["two calls", `Checking.\n${tagged}\n${tagged}\n`, { text: "Checking.", calls: [readA, readA] }],
  ["two calls where one is allowed", tagged + tagged, { calls: [readA] }, { parallel_tool_calls: false }],
  ["a call with no opening tag", `Checking.\n${call}\n</tool_call>`, { text: "Checking.", calls: [readA] }],
  ["a bare call", call, { calls: [readA] }],
  ["a call with no closing tag", `<tool_call>${call}`, { calls: [readA] }],
  ["a call with no last brace", `<tool_call>${call.slice(0, -1)}</tool_call>`, { calls: [readA] }],
  ["text after a call", `${tagged}\nDone.`, { text: "\nDone.", calls: [readA] }],
  ["syntax inside arguments", `{"name":"read","arguments":${trickyArguments}}`, { calls: [`read${trickyArguments}`] }],
  ["arguments first", '<tool_call>{"arguments": {"n": 1}, "name": "read"}</tool_call>', { calls: ['read{"n":1}'] }],
  ["a call with no arguments", '<tool_call>{"name": "read_all"}</tool_call>', { calls: ["read_all{}"] }],
  ["a call cut off", tagged.slice(0, -17), { calls: ['read{"path": "'], reason: "length" }, { ending: "length" }],
  ["a call when no tool is declared", tagged, { text: tagged }, { tools: [] }],
  ...[
    '```json\n{"name": "erase", "arguments": {}}\n```',
    `\`\`\`json\n${call}\n\`\`\``,
    '<tool_call>{"name": "erase", "arguments": {}}</tool_call>',
    'If a < b, use <tool_call> or {"name": "Ada"} {',
  ].map((text): [string, string, object] => [`plain text ${JSON.stringify(text)}`, text, { text }]),
])("%s reads the same at any split", (_, output, expected, options) => {
  const whole = { text: "", reasoning: "", calls: [], reason: expected.calls ? "tool_calls" : "stop", ...expected };
  const characters = [...output];
  expect(read(characters, options)).toEqual(whole);
  for (let at = 0; at <= characters.length; at++) {
    expect(read([characters.slice(0, at).join(""), characters.slice(at).join("")], options)).toEqual(whole);
  }
});

test("an answer with no call in it is passed on unchanged", () => {
  const fragments = ["<tool_call>", "</tool_call>", "<", "{", "}", '"name"', ":", '"other"', " ", "\n", "```", "🦉"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 20 }), (pieces) => {
      expect(read(pieces).text).toBe(pieces.join(""));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
