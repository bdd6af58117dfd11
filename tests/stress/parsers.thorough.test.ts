import { createContext, Script } from "node:vm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readTranscript } from "../../cli/memory/transcript.ts";
import { readShortcut } from "../../contracts/desktop-settings.ts";
import { parseDuration } from "../../contracts/duration.ts";
import { RoostError } from "../../contracts/errors.ts";
import { wordsOf } from "../../contracts/mcp-setup.ts";
import { fillIn, unmet } from "../../core/conditions.ts";
import { inferCron } from "../../functions/claude-plugins/timing.ts";
import { insightsIn } from "../../functions/heartbeat/answer.ts";
import { parseHeartbeat } from "../../functions/heartbeat/markdown.ts";
import { readConfig, serversIn } from "../../functions/mcp/config-file.ts";
import { readProcedure } from "../../functions/methods/procedure.ts";
import { readCode } from "../../functions/peers/code.ts";
import { checkTiming, describeTiming } from "../../functions/schedules/timing.ts";
import { commandsIn, withoutCommands } from "../../functions/skills/dynamic.ts";
import { entriesInJson, fromJson } from "../../functions/skills/json.ts";
import { readSkillFile } from "../../functions/skills/skill-file.ts";
import { toDiscord, toSlack } from "../../native-host/channels/format/markup.ts";
import { fromMarkdown } from "../../native-host/channels/format/rich.ts";
import { parseRule } from "../../native-host/connectors/kinds/caldav/rules.ts";
import { findDelimiter } from "../../native-host/documents/formats/delimiter.ts";
import { tokensOf } from "../../native-host/documents/formats/rtf-tokens.ts";
import { readDate } from "../../native-host/documents/tables/dates.ts";
import { readNumber } from "../../native-host/documents/tables/numbers.ts";
import { parseSource } from "../../native-host/models/source.ts";
import { splitUnfinished, withoutQueries } from "../../native-host/terminals/sequences.ts";
import { blocksOf } from "../../native-host/writing/prose.ts";
import { formulaCell } from "../../native-host/writing/sheets/formulas.ts";
import { readDiff } from "../../web/files/diff-lines.ts";
import { splitBlocks } from "../../web/markdown/blocks.ts";
import { garbled, pumped, seed } from "./garbled.ts";

const json = (value) => JSON.stringify(value);
const timing = (field) => (text) => describeTiming(checkTiming({ [field]: text }, "Europe/Madrid", 1.8e12), "UTC");
const start = { wall: "2027-01-04T09:00:00", zone: "UTC" };
const facts = { body: { items: [{ name: "a", size: 3 }] }, title: "Hi" };
const markdown =
  "# Plan\n\n**Bold *and* more**, `a<b`, $x^2$ and [a site](https://example.org/a).\n\n- one\n  - two\n\n> said\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n$$\nx\n$$\n\n```js\nx = 1\n```";
const skill =
  "---\nname: daily-brief\ndescription: >\n  Runs every Monday at 9am, see issue #12\nargument-hint: [file]\nmetadata: {version: 1.10}\nallowed-tools: Bash(git:*)\n---\n\n# Brief\n\nRun !`git status` on $ARGUMENTS.\n```!\nls\n```\n";

/** Each with the longest text that it is given here, and good samples. */
const parsers: [string, (text: string) => unknown, number, string[]][] = [
  ["a duration", parseDuration, 100_000, ["1h30m", "every 2 days, 1.5 hours and 3 s", "P1W2DT15M"]],
  ["a cron expression", timing("cron"), 200, ["*/5 8-17 L * MON-FRI", "0 0 0 1,15 2 5#2", "@daily"]],
  ["a date", readDate, 100_000, ["Mon, 3rd of March 2027 at 9:30:15.5 pm UTC", "03/04/27", "2027年3月4日"]],
  ["a number", readNumber, 100_000, ["($1,234.50)", "-1.234,5 €", "1.5e-3%"]],
  ["a table's delimiter", findDelimiter, 65_536, ['name;"a, b"\n1,5;"x ""y"""\n2;3\n', "a\tb\n1\t2\n"]],
  ["RTF", (text) => [...tokensOf(text)], 100_000, [String.raw`{\rtf1{\fonttbl{\f0 A;}}\bin2 ab\u233?\'e9\par}`]],
  ["SKILL.md", (text) => inferCron(readSkillFile(text, { folder: "daily-brief" })), 100_000, [skill]],
  ["a skill's commands", (text) => [commandsIn(text), withoutCommands(text)], 100_000, [skill]],
  [
    "skills as JSON",
    (text) => entriesInJson(text).map(fromJson),
    100_000,
    [json([{ name: "a", description: "Does a.", instructions: "Go.", files: { "b.txt": "b" }, keywords: ["c"] }])],
  ],
  [
    "HEARTBEAT.md",
    parseHeartbeat,
    100_000,
    [
      "---\ntitle: a\n---\n# Heartbeat\n<!-- note -->\n## My goals\nRest.\n\n## Mail\n- **Schedule:** `1h`\nEnabled: yes\nContext: none\nPrompt: Look.\n```\nx\n```\n",
      "Mail\n----\nPrompt: Look.\n\nNews\n====\n> Read.\n",
    ],
  ],
  [
    "a heartbeat's answer",
    insightsIn,
    100_000,
    ["<think>Hm.</think>\n1. **Rent**: due.\n\n## Mail\n- Two.\nHEARTBEAT_OK"],
  ],
  [
    "a list of MCP servers",
    (text) => serversIn(readConfig(text)),
    100_000,
    [
      '```json\n// mine\n/* all */ {"mcpServers": {"a": {"command": "npx -y a", "args": [], "env": {"K": 1}},}}\n```',
      '[{"name": {"toString": 1}, "url": "https://example.org/mcp", "type": "sse", "oauth": {"scopes": ["a"]}}]',
      '{"url": {"toString": 1}, "command": ["a"]}',
    ],
  ],
  ["a command's words", wordsOf, 100_000, [String.raw`npx -y "a b" 'c' d\ e`]],
  [
    "a method",
    readProcedure,
    20_000,
    ["name: tidy\ndescription: &a Tidy up\ntriggers: [*a]\nsteps:\n  - tool: file_read\n    arguments: {path: a}\n"],
  ],
  ["a pairing code", readCode, 2000, [`roost:127.0.0.1:1338,[::1]:1338/${"k".repeat(43)}/${"s".repeat(20)}`]],
  [
    "a rule's condition and template",
    (text) => [unmet([{ fact: text.slice(0, 200), test: "above", value: text }], facts), fillIn(text, facts)],
    100_000,
    ["body.items.0.size", "Got {{ body.items.name }} in {{title}}"],
  ],
  [
    "a model's source",
    (text) => parseSource(text, {}),
    4000,
    ["a/b-GGUF:Q4_K_M", "hf.co/a/b/blob/main/c%20d.gguf?x=1", "file:///models--a--b/snapshots/c"],
  ],
  ["a shortcut", readShortcut, 100, ["Ctrl+Alt+Space"]],
  [
    "a transcript",
    (text) => readTranscript(Buffer.from(text), true),
    100_000,
    [
      json({ messages: [{ role: "user", content: [{ text: "Hi" }], timestamp: 1700000000 }] }),
      '{"user": "a", "assistant": "b", "at": "2027-01-01"}\n',
    ],
  ],
  ["a recurrence", (text) => parseRule(text, start), 500, ["RRULE:FREQ=MONTHLY;BYDAY=1MO,-1FR;UNTIL=2027-12-01"]],
  ["a formula", (text) => formulaCell(text, new Map([["a b", "A b"]])), 8000, [`=IFS('a b'!A1>1,"x",TRUE,SUM(B:B))`]],
  [
    "a terminal's output",
    (text) => withoutQueries(splitUnfinished(text)[0]),
    65_536,
    ["a\x1b[1;31mb\x1b]0;title\x07\x1b]52;c;?\x1b\\\x1bP$qm\x1b\\\x1b[?6n"],
  ],
  ["a diff", readDiff, 100_000, ["--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"]],
  ["Markdown for a channel", (text) => [toSlack, toDiscord].map((to) => to(fromMarkdown(text))), 20_000, [markdown]],
  ["Markdown for a document", (text) => blocksOf(text, new Set()), 20_000, [markdown]],
  ["Markdown for the page", (text) => splitBlocks(text), 20_000, [markdown]],
];

// Only a script's timeout can stop a regular expression. Processor time tells a hang from a busy machine.
const [call, context] = [new Script("work()"), createContext()];
const hangSeconds = 1;

function expectAnswerOrRefusal(parse, text) {
  const before = process.threadCpuUsage();
  try {
    call.runInContext(Object.assign(context, { work: () => parse(text) }), { timeout: 10_000 * hangSeconds });
  } catch (error) {
    if (!(error instanceof RoostError)) throw error;
  }
  expect(process.threadCpuUsage(before).user / 1e6).toBeLessThan(hangSeconds);
}

describe.each(parsers)("%s", (_name, parse, longest, samples) => {
  test("is read or clearly refused, however it is garbled", async () => {
    parse(samples[0]);
    await fc.assert(
      fc.property(garbled(samples), (text) => expectAnswerOrRefusal(parse, text)),
      { seed, numRuns: 500 },
    );
  });

  test("does not hang on what repeats", async () => {
    await fc.assert(
      fc.property(pumped(samples, longest), ({ before, unit, times, after }) =>
        expectAnswerOrRefusal(parse, before + unit.repeat(times) + after),
      ),
      { seed, numRuns: 120, unbiased: true, endOnFailure: true },
    );
  });
});
