import type { Token } from "node-llama-cpp";
import type { Ground, Guess } from "./odds.ts";

const longestMatch = 32;

/** By the length of the match, longest first. */
const grounds: (Ground & { from: number })[] = [
  { from: longestMatch, prior: 0.96 },
  { from: 16, prior: 0.93 },
  { from: 8, prior: 0.85 },
  { from: 5, prior: 0.7 },
  { from: 4, prior: 0.55 },
  { from: 3, prior: 0.45 },
  { from: 2, prior: 0.3 },
  { from: 1, prior: 0.15 },
];

/** What followed the longest earlier match of the last tokens. Of equal matches it takes the latest. */
export function lookUp(history: readonly Token[], most: number): Guess[] {
  const last = history.length - 1;
  let [source, matched] = [0, 0];
  for (let end = last - 1; end >= 0 && matched < longestMatch; end--) {
    let length = 0;
    while (length <= end && length < longestMatch && history[end - length] === history[last - length]) length++;
    if (length > matched) [source, matched] = [end + 1, length];
  }
  const guesses: Guess[] = [];
  for (let index = 0; index < most && matched > 0; index++) {
    const token = history[source + (index % (history.length - source))];
    const ground = grounds.find(({ from }) => from <= matched + index);
    if (token !== undefined && ground) guesses.push({ token, ground });
  }
  return guesses;
}
