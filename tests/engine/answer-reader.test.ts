import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AnswerReader } from "../../native-host/engine/answer/answer-reader.ts";
import { thinkTags } from "../../native-host/engine/answer/reasoning-tags.ts";
import { type AnswerShape, answerGrammar, type Family } from "../../native-host/engine/grammar/answer-grammar.ts";
import { ChatTemplate } from "../../native-host/engine/prompt/chat-template.ts";
import { CallParser } from "../../native-host/engine/tool-calls/call-parser.ts";
import { hermes } from "../../native-host/engine/tool-calls/families.ts";
import { matcher } from "./gbnf.ts";

type Options = Partial<AnswerShape> & { stop?: string[]; ending?: "stop" | "length"; family?: Family };

const properties = { path: { type: "string" }, more: {}, note: { type: ["string", "null"] }, all: { type: "boolean" } };
const tools = [
  { name: "read", parameters: { properties, required: ["path"] } },
  { name: "read_all", parameters: { properties: {} } },
];
const qwen = { syntax: hermes, reasoningTags: thinkTags };
const call = '{"name": "read", "arguments": {"path": "a"}}';
const tagged = `<tool_call>\n${call}\n</tool_call>`;
const readA = 'read{"path": "a"}';

/** Each piece is one token. `tokens` are those whose log probabilities came with the text. */
function read(pieces: string[], { family = qwen, ending = "stop", stop = [], ...shape }: Options = {}) {
  const answer = { text: "", reasoning: "", tokens: "" };
  const calls = new Map<string, string>();
  const parser = new CallParser(family.syntax, shape.tools ?? tools, shape.response_format !== undefined);
  const setup = { tags: family.reasoningTags ?? thinkTags, opening: shape.opening ?? "undecided", parser, stop };
  const reader = new AnswerReader(setup, (piece) => {
    if (piece.type === "tool_call_start") calls.set(piece.id, piece.name);
    else if (piece.type === "tool_call_delta") calls.set(piece.id, calls.get(piece.id) + piece.arguments);
    else answer[piece.type] += piece.text;
    if (piece.type === "text") answer.tokens += piece.logprobs?.map(({ token }) => token).join("") ?? "";
  });
  for (const token of pieces)
    if (!reader.stopped) reader.read(token, { token, bytes: [], logprob: 0, top_logprobs: [] });
  return { ...reader.finish(ending), ...answer, calls: [...calls.values()] };
}

const grammarFor = ({ family = qwen, ...shape }: Options = {}) =>
  matcher(answerGrammar({ tools, opening: "undecided", ...shape }, family).gbnf);

function expectAtAnySplit(output: string, expected: Partial<ReturnType<typeof read>>, options: Options = {}) {
  const whole = { text: "", reasoning: "", calls: [], reason: expected.calls ? "tool_calls" : "stop", ...expected };
  const characters = [...output];
  if (options.ending !== "length") expect(grammarFor(options)(output)).toBe(true);
  expect(read(characters, options)).toEqual({ ...whole, tokens: whole.text });
  for (let at = 0; at <= characters.length; at++) {
    expect(read([characters.slice(0, at).join(""), characters.slice(at).join("")], options)).toMatchObject(whole);
  }
}

const trickyArguments = '{"path": "}\\" </tool_call> 🦉", "more": [{"a": 1}]}';
const inJson = { response_format: {} };

test.each<[string, string, Partial<ReturnType<typeof read>>, Options?]>([
  ["a stop sequence", "go HALT now", { text: "go ", stop_sequence: "HALT" }, { stop: ["", "HALT"] }],
  ["the beginning of a stop sequence", "go HAL", { text: "go HAL" }, { stop: ["HALT"] }],
  ["overlapping stop sequences", "abcd", { text: "a", stop_sequence: "bc" }, { stop: ["abcd", "bc"] }],
  ["reasoning", "\n<think>\nOne.\n\nTwo.\n</think>\n\nSo.", { reasoning: "One.\n\nTwo.", text: "So." }],
  ["reasoning that the prompt opened", "Hm.</think>So.", { reasoning: "Hm.", text: "So." }, { opening: "reasoning" }],
  ["reasoning cut off", "<think>Hm </th", { reasoning: "Hm </th", reason: "length" }, { ending: "length" }],
  [
    "a call or stop in reasoning",
    `<think>${tagged}.</think>A`,
    { reasoning: `${tagged}.`, text: "A" },
    { stop: ["."] },
  ],
  ["a think tag inside an answer", "Write <think> first.\n", { text: "Write <think> first.\n" }],
  ["two calls", `Checking.\n${tagged}\n${tagged}\n`, { text: "Checking.", calls: [readA, readA] }],
  ["a call with no opening tag", `Checking.\n${call}\n</tool_call>`, { text: "Checking.", calls: [readA] }],
  ["a bare call", call, { calls: [readA] }],
  ["a call with no closing tag", `<tool_call>${call}`, { calls: [readA] }],
  ["a call after a code fence", `\`\`\`\na\n\`\`\`\n${tagged}`, { text: "```\na\n```", calls: [readA] }],
  ["syntax inside arguments", `{"name":"read","arguments":${trickyArguments}}`, { calls: [`read${trickyArguments}`] }],
  ["a call cut off", tagged.slice(0, -17), { calls: ['read{"path": "'], reason: "length" }, { ending: "length" }],
  ["a call when no tool is declared", tagged, { text: tagged }, { tools: [] }],
  [
    "reasoning before a forced call",
    `<think>Hm</think>\n${tagged}`,
    { reasoning: "Hm", calls: [readA] },
    { tool_choice: "required" },
  ],
  [
    "reasoning before JSON",
    '<think>Hm</think>\n\n{"a": "<tool_call>"}',
    { reasoning: "Hm", text: '{"a": "<tool_call>"}' },
    inJson,
  ],
  ["a call in place of JSON", tagged, { calls: [readA] }, inJson],
  ...[
    '```json\n{"name": "erase", "arguments": {}}\n```',
    '```\n<tool_call>{"name": "erase", "arguments": {}}</tool_call>\n```',
    `\`\`\`json\n${call}\n\`\`\``,
    'If a < b, use {"name": "Ada"} {',
  ].map((text): [string, string, object] => [`plain text ${JSON.stringify(text)}`, text, { text }]),
])("%s can be written, and reads the same at any split", (_, output, expected, options) => {
  expectAtAnySplit(output, expected, options);
});

test.each<[string, string, Options?]>([
  ["an undeclared tool", tagged.replace("read", "erase")],
  ["a missing argument", '<tool_call>{"name": "read", "arguments": {}}</tool_call>'],
  ["a repeated argument", '{"name": "read", "arguments": {"path": "a", "path": "b"}}'],
  ["a wrong type in a bare call", 'So {"name": "read", "arguments": {"path": 1}}'],
  ["a bad call after a fence in the reasoning", "<think>```</think><tool_call>nothing"],
  ["text after a call", `${tagged}\nIt says hello.`],
  ["a second call where one is allowed", tagged + tagged, { parallel_tool_calls: false }],
  ["text where a call is required", "Hello", { tool_choice: "required" }],
  ["another tool than the one named", tagged, { tool_choice: { name: "read_all" } }],
  ["text where JSON is required", "Hello", inJson],
  ["endless white space", `{${" ".repeat(30)}}`, inJson],
])("%s cannot be written", (_, output, options) => {
  expect(grammarFor(options)(output)).toBe(false);
});

test("whatever the grammar lets through is read as unchanged text or as whole calls", () => {
  const fragments = [
    "<tool_call>",
    "</tool_call>",
    "<",
    "{",
    "}",
    '"name":',
    '"read"',
    " ",
    "\n",
    "```",
    "`",
    "🦉",
    call,
  ];
  const fits = grammarFor();
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 8 }), (pieces) => {
      fc.pre(fits(pieces.join("")));
      const { text, calls } = read(pieces);
      if (calls.length === 0) expect(text).toBe(pieces.join(""));
      for (const written of calls) expect(written).toBe(readA);
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe("each family's syntax is found from its template", () => {
  const value = { all: true, more: { "a:b": [1, "x"], c: null }, note: null, path: 'say "hi"\n🦉' };
  const json = JSON.stringify(value);
  const calls = [`read${json}`, "read_all{}"];
  const [name, given] = ["{{ c.function.name }}", "{{ c.function.arguments | tojson }}"];
  const each = (text: string) => `{% for key, item in c.function.arguments | items %}${text}{% endfor %}`;
  const q = '<|"|>';

  test.each<[string, string, string, Partial<ReturnType<typeof read>>]>([
    [
      "Qwen's XML",
      `<tool_call><function=${name}>\n${each("<parameter={{ key }}>\n{{ item }}\n</parameter>\n")}</function></tool_call>`,
      "Sure.\n\n<tool_call>\n<function=read>\n<parameter=all>\nTrue\n</parameter>\n" +
        `<parameter=more>\n${JSON.stringify(value.more)}\n</parameter>\n<parameter=note>\nnull\n</parameter>\n` +
        `<parameter=path>\n${value.path}\n</parameter>\n</function>\n</tool_call>\n` +
        "<tool_call>\n<function=read_all>\n</function>\n</tool_call>",
      { text: "Sure.", calls },
    ],
    [
      "Llama",
      `{"name": "${name}", "parameters": ${given}}`,
      `<|python_tag|>{"name": "read", "parameters": ${json}}`,
      { calls: calls.slice(0, 1) },
    ],
    [
      "Mistral's list",
      `[TOOL_CALLS][{"name": "${name}", "arguments": ${given}}]`,
      `[TOOL_CALLS][{"name": "read", "arguments": ${json}, "id": "abcdefgh1"}, {"name": "read_all", "arguments": {}}]`,
      { calls },
    ],
    [
      "Mistral's tags",
      `{# [THINK] #}[TOOL_CALLS]${name}[ARGS]${given}`,
      `[THINK]Hm[/THINK]Sure.[TOOL_CALLS]read[CALL_ID]abcdefgh1[ARGS]${json}[TOOL_CALLS]read_all[ARGS]{}`,
      { reasoning: "Hm", text: "Sure.", calls },
    ],
    [
      "Gemma",
      `{# <channel|> #}<|tool_call>call:${name}{{ '{' }}${each(`{{ key }}:${q}{{ item }}${q}`)}}<tool_call|>`,
      `<|channel>thought\nHm\n<channel|><|tool_call>call:read{all:true,more:{ab:[1,${q}x${q}],c:null},note:null,` +
        `path:${q}${value.path}${q}}<tool_call|><|tool_call>call:read_all{}<tool_call|>`,
      { reasoning: "Hm", calls: calls.map((written) => written.replace("a:b", "ab")) },
    ],
    ...[
      [` to=functions.read<|channel|>commentary json<|message|>${json}`, { calls: calls.slice(0, 1) }] as const,
      ["<|channel|>final<|message|>Go to town.", { text: "Go to town." }] as const,
      [
        "<|channel|>commentary<|message|>Sure.<|end|><|start|>assistant" +
          `<|channel|>commentary to=functions.read <|constrain|>json<|message|>${json}`,
        { text: "Sure.", calls: calls.slice(0, 1) },
      ] as const,
    ].map(([rest, expected]): [string, string, string, object] => [
      "harmony",
      `{# <|channel|>analysis<|message|> #} to=functions.${name}<|channel|>commentary json<|message|>${given}`,
      `<|channel|>analysis<|message|>Hm<|end|><|start|>assistant${rest}`,
      { reasoning: "Hm", ...expected },
    ]),
  ])("%s", (_, writesCall, output, expected) => {
    const source =
      "{{ tools | tojson if tools }}{% for m in messages %}{{ m.content }}" +
      `{% for c in m.tool_calls or [] %}${writesCall}{% endfor %}{% endfor %}`;
    const family = new ChatTemplate(source, { bos: "", eos: "", quote: String });
    expectAtAnySplit(output, expected, { family });
    if (expected.calls) expect(grammarFor({ family })(output.replace("path", "road"))).toBe(false);
  });
});
