import { expect, test } from "vitest";
import type { ModelChunk } from "../../contracts/model-port.ts";
import { answerGrammar } from "../../native-host/engine/grammar/answer-grammar.ts";
import { CallParser } from "../../native-host/engine/tool-calls/call-parser.ts";
import { syntaxes } from "../../native-host/engine/tool-calls/families.ts";
import { forcedCalls, judge } from "./forced-calls.ts";
import { writer } from "./gbnf.ts";

const requests = await forcedCalls(20);
const finish: ModelChunk = {
  type: "finish",
  reason: "tool_calls",
  usage: { input_tokens: 0, cached_tokens: 0, output_tokens: 0 },
};

test.each([...syntaxes.entries()])("any path through the grammar of syntax %i is read as valid calls", (_, syntax) => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  let written = 0;
  for (const { tools = [], tool_choice } of requests) {
    const write = writer(
      answerGrammar({ tools, tool_choice, opening: "answer" }, { syntax, reasoningTags: undefined }).gbnf,
    );
    for (const text of Array.from({ length: 10 }, () => write(random)).filter((text) => text !== undefined)) {
      const pieces = new CallParser(syntax, tools).read(text) as ModelChunk[];
      expect(judge({ tools }, [...pieces, finish]), JSON.stringify(text)).toBe("valid");
      written++;
    }
  }
  expect(written).toBeGreaterThan(100);
});
