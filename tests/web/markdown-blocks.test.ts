import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitBlocks } from "../../web/markdown/blocks.ts";

const line = fc.constantFrom(
  ...["", "", "Some *words* here.", "# Heading", "===", "---", "- item", "  - nested", "1. first", "2. second"],
  ...["  continued", "    indented", "> quote", "```", "```js", "| a | b |", "|---|---|", "<div>", "</div>"],
);

test("an answer looks the same while it streams as when it is parsed whole", () => {
  const documents = fc.tuple(fc.array(line, { maxLength: 30, size: "max" }), fc.constantFrom("\n", "\r\n"));
  fc.assert(
    fc.property(documents, fc.integer({ min: 1, max: 12 }), ([lines, lineEnd], step) => {
      const text = lines.join(lineEnd);
      let blocks = splitBlocks("");
      for (let end = step; end < text.length + step; end += step) blocks = splitBlocks(text.slice(0, end), blocks);
      expect(blocks.tokens).toEqual(splitBlocks(text).tokens);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("more text leaves the earlier blocks of an answer untouched", () => {
  const text = "A paragraph.\n\n".repeat(100);
  const before = splitBlocks(text);
  const after = splitBlocks(`${text}And more`, before);
  expect(after.tokens.filter((token) => !before.tokens.includes(token)).length).toBeLessThan(5);
  expect(after.tokens.at(-1)?.raw).toBe("And more");
});
