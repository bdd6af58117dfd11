/** Compares two greedy answers by their log probabilities, which show a wrong state even where the text agrees. */
import { expect } from "vitest";

/** Batches of other sizes round differently, by a tenth of this. Another prompt differs by five times it. */
const rounding = 2e-4;

const tokensOf = ({ chunks }) => chunks.flatMap((chunk) => chunk.logprobs ?? []);

export const fingerprint = {
  /** A tiny model's bytes and control tokens are no text, and only text has log probabilities. */
  request: { logprobs: 2, logit_bias: Object.fromEntries([...Array(265).keys()].map((token) => [token, -100])) },

  expectSame(answer, reference, tolerance = rounding) {
    const [actual, expected] = [tokensOf(answer), tokensOf(reference)];
    expect(expected.length).toBeGreaterThan(0);
    expect(actual).toHaveLength(expected.length);
    for (const [index, { token, logprob }] of expected.entries()) {
      expect(Math.abs(actual[index].logprob - logprob)).toBeLessThan(tolerance);
      // Another token that is as likely is a near-tie, after which the answers have nothing in common.
      if (actual[index].token !== token) return;
    }
  },
};
