import { expect, test } from "vitest";
import { fillIn, unmet } from "../../core/conditions.ts";

const facts = { body: { labels: [{ name: "Bug" }, { name: "ui" }], count: 3, draft: false, note: "" } };

test.for([
  ["body.labels.name", "is", "bug", true],
  ["body.labels.1.name", "is", "bug", false],
  ["body.labels.name", "is_not", "ui", false],
  ["body.missing", "is_not", "x", true],
  ["body.draft", "is", false, true],
  ["body.count", "above", "2", true],
  ["body.note", "below", 1, false],
  ["body.constructor", "contains", "", false],
])("%s %s %s", ([fact, test, value, holds]) => {
  expect(unmet([{ fact, test, value }], facts) === undefined).toBe(holds);
});

test("a template takes each item of a list, and nothing for a missing fact", () => {
  expect(fillIn("{{ body.labels.name }}/{{nothing}}/{{body.count}}", facts)).toBe("Bug, ui//3");
});
