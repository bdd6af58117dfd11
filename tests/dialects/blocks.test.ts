import { expect, test } from "vitest";
import { toBlocks } from "../../functions/chat/translation/blocks.ts";

test("calls whose arguments are interleaved come out one after the other", async () => {
  const start = (id) => ({ type: "tool_call_start", id, name: id });
  const delta = (id, text) => ({ type: "tool_call_delta", id, arguments: text });
  const chunks = [start("a"), start("b"), delta("a", '{"x"'), delta("b", '{"y"'), delta("a", ":1}"), delta("b", ":2")];
  const events = await Array.fromAsync(toBlocks([...chunks, { type: "finish", reason: "length" }]));
  expect(events.map(({ type, index, text, cutOff }) => [type, index, text ?? cutOff].join(" ").trim())).toEqual([
    "open 0",
    'delta 0 {"x"',
    "delta 0 :1}",
    "close 0 false",
    "open 1",
    'delta 1 {"y"',
    "delta 1 :2",
    "close 1 true",
    "finish",
  ]);
});
