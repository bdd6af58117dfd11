import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { startScripted, weatherSchema } from "./clients.ts";
import { askIn, spellings } from "./spellings.ts";

let scripted: Awaited<ReturnType<typeof startScripted>>;
beforeAll(async () => {
  scripted = await startScripted();
});

const awkward = fc.constantFrom("\n\n", "data: [DONE]", '"', "\\", "\u2028", "🦉", " ", "<think>", "{}");
const text = fc
  .array(fc.oneof(fc.string({ unit: "grapheme", minLength: 1, maxLength: 4 }), awkward), { minLength: 1, maxLength: 4 })
  .map((pieces) => pieces.join(""));
const orNone = (value) => fc.oneof(fc.constant(""), value);
const input = fc.dictionary(
  fc.constantFrom("city", "n", "é"),
  fc.oneof(text, fc.integer(), fc.constant(null), fc.array(fc.boolean())),
  { noNullPrototype: true },
);
const answer = fc
  .record({
    reasoning: orNone(text),
    text: orNone(text),
    calls: fc.array(fc.record({ name: fc.constantFrom("a", "b"), input }), { maxLength: 3 }),
  })
  .filter(({ text, calls }) => text || calls.length > 0);

const conversation = fc.record({
  system: orNone(text),
  tools: fc.constant(["a", "b"].map((name) => ({ name, description: `Does ${name}`, schema: weatherSchema }))),
  settings: fc.record(
    {
      limit: fc.integer({ min: 1, max: 4000 }),
      temperature: fc.constantFrom(0, 0.5, 1),
      top_p: fc.constantFrom(0.1, 1),
    },
    { requiredKeys: ["limit"] },
  ),
  turns: fc
    .array(
      fc.record({
        user: text,
        image: fc.boolean(),
        answer,
        results: fc.array(orNone(text), { minLength: 3, maxLength: 3 }),
      }),
      { minLength: 1, maxLength: 4 },
    )
    .map((rounds) => {
      const turns = rounds.flatMap(({ user, image, answer, results }, round) => [
        { user, image },
        {
          answer: { ...answer, calls: answer.calls.map((call, nth) => ({ ...call, id: `call_${round}_${nth}` })) },
          results,
        },
      ]);
      return turns.at(-1).answer.calls.length > 0 ? turns : turns.slice(0, -1);
    }),
});

test("any conversation, and any answer to it, means the same in all four dialects, streamed or not", () =>
  fc.assert(
    fc.asyncProperty(conversation, answer, async (asked, given) => {
      scripted.willAnswer(
        ...[...given.reasoning].map((reasoning) => ({ reasoning })),
        ...given.text,
        ...given.calls.map(({ name, input }) => ({ call: name, arguments: input })),
      );
      const prompts = [];
      for (const dialect of Object.keys(spellings)) {
        for (const stream of [false, true]) {
          expect(await askIn(dialect, scripted, scripted.model, asked, stream), dialect).toEqual({
            ...given,
            tokens: [11, 7],
          });
          prompts.push(scripted.sent());
          expect(prompts.at(-1), dialect).toEqual(prompts[0]);
        }
      }
      const results = asked.turns.flatMap((turn) => turn.answer?.calls ?? []);
      expect(prompts[0].messages).toHaveLength(Number(asked.system !== "") + asked.turns.length + results.length);
    }),
    { seed: 3, numRuns: 25 },
  ));
