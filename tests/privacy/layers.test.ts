import * as fc from "fast-check";
import { expect, test } from "vitest";
import { defaultPrivacySettings, preset } from "../../contracts/privacy-settings.ts";
import { collectAnswer, textOf, toolCallsOf } from "../../core/answer.ts";
import { Mask } from "../../functions/privacy/mask.ts";
import { restored } from "../../functions/privacy/restore.ts";
import { windowsOf } from "../../native-host/privacy/classifier/words.ts";
import { scanner } from "../../native-host/privacy/scan.ts";

async function found(text, layers = {}) {
  const spans = await scanner({ ...defaultPrivacySettings, ...layers })(text);
  return spans.map(({ start, end, category }) => `${category}: ${text.slice(start, end)}`);
}

test.each([
  ["\\u00a1Dr. Jos\\u00e9\\u0021", "person: Jos\\u00e9"],
  ["Write to zoë.o'neil+tax@mail.example.co.uk.", "email: zoë.o'neil+tax@mail.example.co.uk"],
  ["Pay with 4111 1111 1111 1111 12/30", "card: 4111 1111 1111 1111"],
  [String.raw`{"note":"card\n378282246310005"}`, "card: 378282246310005"],
  ["To DE89 3704 0044 0532 0130 00 by May", "iban: DE89 3704 0044 0532 0130 00"],
  ["On +44\u00a020\u00a07946\u00a00958, or not", "phone: +44\u00a020\u00a07946\u00a00958"],
  ["Try (415) 555-0132 x12 later", "phone: (415) 555-0132 x12"],
  ["😀 SSN 078-05-1120", "ssn: 078-05-1120"],
  ["From 2001:db8::8a2e:370:7334 today", "ip: 2001:db8::8a2e:370:7334"],
  ["My driver's license is D1234567.", "licence: D1234567"],
  ["Send it to 221B Baker Street, London NW1 6XE and wait.", "address: 221B Baker Street, London NW1 6XE"],
  ["in der Hauptstraße 5, 10827 Berlin. Danke", "address: der Hauptstraße 5, 10827 Berlin"],
  ["Ask Dr. Okafor about it", "person: Okafor"],
  ["postgres://app:hunter2-x@db/main", "secret: hunter2-x"],
])("finds the detail in %j", async (text, detail) => {
  expect(await found(text)).toEqual([detail]);
});

test.each([
  "4111111111111112 and DE89370400440532013001 fail their checksums",
  "On 2030-01-31 12:45:18, or 31.01.2030, in 1999-2004",
  "v1.20.3 on 127.0.0.1:8080 took 1234.5678 ms at 1700000000004",
  "It costs 12 345 678 and logo@2x.png has a[1::2] in 3 ways",
  "550e8400-e29b-41d4-a716-446655440000",
])("leaves %j alone", async (text) => {
  expect(await found(text)).toEqual([]);
});

test("rules match words, shapes, prefixes and patterns, and a bad one says why", async () => {
  const rules = [
    { label: "Client", kind: "words", text: "Ann\nA+B Corp" },
    { label: "STAFF", kind: "shape", text: "@@-###", match_case: true },
    { label: "CASE", kind: "prefix", text: "case." },
    { label: "SLOW", kind: "pattern", text: "(x+x+)+y" },
  ];
  expect(await found(`Annual: ANN, a+b  corp, Qz-123, Qz-1234, CASE.9f ${"x".repeat(5000)}`, { rules })).toEqual([
    "client: ANN",
    "client: a+b  corp",
    "staff: Qz-123",
    "case: CASE.9f",
  ]);
  for (const [text, why] of [
    ["(a", /not valid/],
    ["(a)\\1", /back-references/],
    ["a*", /empty/],
  ]) {
    await expect(found("", { rules: [{ label: "BAD", kind: "pattern", text }] })).rejects.toThrow(why);
  }
  await expect(found("", { rules: [{ label: "Media", kind: "words", text: "x" }] })).rejects.toThrow(/label/);
});

test("of two values that overlap in part, neither shows", () => {
  const entries = ["Ada Lovell", "Lovell Street 4"].map((value, at) => ({ value, category: "person", number: at + 1 }));
  expect(new Mask(entries).apply("To Ada Lovell Street 4, please")).toMatch(/^To \[\w+\]\[\w+\], please$/);
});

test("a date is no address, even where the classifier sees a name in it", async () => {
  const scan = scanner(defaultPrivacySettings, async () => [{ start: 5, end: 12, kind: "organisation" }]);
  expect(await scan("Sent Thu Dec 31 2026 03:46 GMT+0000")).toEqual([]);
});

test("every preset gets through long runs of what it begins with", async () => {
  const text = ["a", "a.", "1", "1 ", "1:", "Aa ", "eyJ-", "a@"].map((unit) => unit.repeat(10_000)).join("\n\n");
  expect(await found(`${text}\n\nme@example.org`, { presets: preset.options })).toContain("email: me@example.org");
});

test("the classifier's windows label each word of a long text once", () => {
  const words = Array.from({ length: 1000 }, (_, at) => ({ pieces: Array(1 + (at % 8)).fill(0) }));
  const kept = [...windowsOf(words)].flatMap(({ keepFrom, keepTo }) => words.slice(keepFrom, keepTo));
  expect(kept).toEqual(words);
});

test("restoring is exact under every split, in text, reasoning and arguments", async () => {
  const values = new Map([
    ["[EMAIL_1]", "a@b.example"],
    ["[EMAIL_12]", 'q"\\\n$&😀'],
    ["[LITERAL_1]", "[EMAIL_1]"],
  ]);
  const pieces = [...values.keys(), "[", "]", "[EMAIL_", "[EMAIL_7]", "[[", "é ", '"'];
  const usage = { input_tokens: 1, cached_tokens: 0, output_tokens: 1 };

  async function check(parts, cuts) {
    const split = (text) => [0, ...cuts].map((from, at) => text.slice(from, cuts[at]));
    const written = parts.join("");
    const meant = parts.map((part) => values.get(part) ?? part).join("");
    const chunks = [
      ...split(written).map((text) => ({ type: "reasoning", text })),
      { type: "reasoning", text: "", provider_data: { vendor: { signature: "S" } } },
      ...split(written).map((text) => ({ type: "text", text })),
      ...["a", "b"].map((id) => ({ type: "tool_call_start", id, name: "tool" })),
      ...split(JSON.stringify([written])).flatMap((piece) =>
        ["a", "b"].map((id) => ({ type: "tool_call_delta", id, arguments: piece })),
      ),
      { type: "finish", reason: "stop", usage },
    ];
    const answer = (await collectAnswer(restored(chunks, values, false))).parts;
    const calls = toolCallsOf(answer).map((call) => JSON.parse(call.arguments)[0]);
    expect([textOf(answer), textOf(answer, "reasoning"), ...calls]).toEqual(Array(4).fill(meant));
    expect(answer[0].provider_data.privacy.text).toBe(written);
  }

  // Every way to cut one placeholder with its neighbours, and then any cuts of any mixture.
  for (let choice = 0; choice < 2 ** 10; choice++) {
    await check(
      ["[", "[EMAIL_1]", "["],
      [...Array(10).keys()].filter((bit) => choice & (1 << bit)).map((bit) => bit + 1),
    );
  }
  const cuts = fc.uniqueArray(fc.nat(80), { maxLength: 40 }).map((all) => all.sort((a, b) => a - b));
  await fc.assert(fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), cuts, check), {
    seed: 11,
    numRuns: 500,
  });
});
