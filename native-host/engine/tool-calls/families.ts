import { createHash } from "node:crypto";
import { literal } from "../grammar/grammar.ts";
import { gemmaArguments } from "./arguments/gemma.ts";
import { jsonArguments } from "./arguments/json.ts";
import { xmlArguments } from "./arguments/xml.ts";
import { type CallSyntax, toolName } from "./syntax.ts";

const head = (before: string, after: string): RegExp => new RegExp(`${before}(${toolName})${after}$`, "u");

/** A call that is one JSON object, with its arguments under `key`. */
const jsonCall = (key: string) => ({
  gbnfBeforeName: `"{" ws ${literal('"name":')} " "? ${literal('"')}`,
  gbnfAfterName: `${literal('",')} ws ${literal(`"${key}":`)} " "?`,
  head: head(String.raw`"name":\s*"`, String.raw`",\s*"${key}":`),
});
const withArguments = jsonCall("arguments");
const withParameters = jsonCall("parameters");

/** `<tool_call>{"name": …, "arguments": {…}}</tool_call>`. Also taught to a model whose template has no syntax. */
export const hermes: CallSyntax = {
  openings: [{ ...withArguments, trigger: "<tool_call>", gbnfBeforeName: `ws ${withArguments.gbnfBeforeName}` }],
  untagged: (name) => ["arguments", "parameters"].map((key) => `{"name":"${name}","${key}":`),
  head: withArguments.head,
  arguments: jsonArguments,
  gbnfNext: `ws "}" ws ("</tool_call>" ws)? ("<tool_call>" ws)? ${withArguments.gbnfBeforeName}`,
  gbnfEnd: 'ws "}" (ws "</tool_call>")? "\\n"?',
};

/** `<tool_call><function=NAME><parameter=KEY>…</parameter></function></tool_call>` */
const qwenXml: CallSyntax = {
  openings: [
    { trigger: "<tool_call>", gbnfBeforeName: 'ws "<function="', gbnfAfterName: literal(">\n") },
    { trigger: "<function=", gbnfBeforeName: "", gbnfAfterName: literal(">\n") },
  ],
  head: head("<function=", ">"),
  arguments: xmlArguments,
  gbnfNext: 'ws "</tool_call>" ws "<tool_call>" ws "<function="',
  gbnfEnd: '(ws "</tool_call>")? "\\n"?',
};

/** `{"name": …, "parameters": {…}}`, with no tag. */
const llama: CallSyntax = {
  openings: [
    { ...withParameters, trigger: "" },
    { ...withParameters, trigger: "<|python_tag|>" },
  ],
  untagged: (name) => ["", '"type":"function",'].map((kind) => `{${kind}"name":"${name}","parameters":`),
  head: withParameters.head,
  arguments: jsonArguments,
  gbnfEnd: 'ws "}"',
};

const mistralId = "[a-zA-Z0-9]{9}";
const mistral = {
  arguments: jsonArguments,
  callId: (id: string) => createHash("sha256").update(id).digest("hex").slice(0, 9),
};
const mistralObjectEnd = `("," ws ${literal('"id":')} " "? ${literal('"')} ${mistralId} ${literal('"')})? ws "}"`;

/** `[TOOL_CALLS][{"name": …, "arguments": {…}, "id": …}]` */
const mistralList: CallSyntax = {
  ...mistral,
  openings: [
    { ...withArguments, trigger: "[TOOL_CALLS]", gbnfBeforeName: `ws "[" ws ${withArguments.gbnfBeforeName}` },
  ],
  head: withArguments.head,
  gbnfNext: `${mistralObjectEnd} "," ws ${withArguments.gbnfBeforeName}`,
  gbnfEnd: `${mistralObjectEnd} ws "]"`,
};

/** `[TOOL_CALLS]NAME[ARGS]{…}`, in some versions with `[CALL_ID]…` before the arguments. */
const mistralTagged: CallSyntax = {
  ...mistral,
  openings: [{ trigger: "[TOOL_CALLS]", gbnfBeforeName: "", gbnfAfterName: `("[CALL_ID]" ${mistralId})? "[ARGS]"` }],
  head: head(String.raw`\[TOOL_CALLS\]`, String.raw`(?:\[CALL_ID\]\w+)?\[ARGS\]`),
  gbnfNext: '"[TOOL_CALLS]"',
  gbnfEnd: "",
};

/** Gemma 4's `<|tool_call>call:NAME{key:<|"|>text<|"|>}<tool_call|>`. Earlier Gemmas' templates have no calls. */
const gemma: CallSyntax = {
  openings: [{ trigger: "<|tool_call>", gbnfBeforeName: '"call:"', gbnfAfterName: "" }],
  head: head(">call:", String.raw`(\{)`),
  arguments: gemmaArguments,
  gbnfNext: '"<tool_call|><|tool_call>call:"',
  gbnfEnd: '"<tool_call|>"',
};

const harmonyBody = '(" "? "<|constrain|>" | " ") "json" "<|message|>" | "<|message|>"';

/** gpt-oss addresses a message to the tool, before or after it names the channel. */
const harmony: CallSyntax = {
  openings: [
    { trigger: "to=functions.", gbnfBeforeName: "", gbnfAfterName: `"<|channel|>commentary" (${harmonyBody})` },
    { trigger: "<|channel|>commentary to=functions.", gbnfBeforeName: "", gbnfAfterName: `(${harmonyBody})` },
    { trigger: "<|channel|>analysis to=functions.", gbnfBeforeName: "", gbnfAfterName: `(${harmonyBody})` },
  ],
  head: head(String.raw`to=functions\.`, String.raw`[ <][^]*\|message\|>`),
  arguments: jsonArguments,
  gbnfEnd: "",
  frames: {
    openers: ["<|channel|>final<|message|>", "<|channel|>commentary<|message|>"],
    others: ["<|end|>", "<|start|>assistant"],
  },
};

/** In the order in which they are tried on a template. The one with no tag comes last. */
export const syntaxes = [hermes, qwenXml, mistralList, mistralTagged, gemma, harmony, llama];
