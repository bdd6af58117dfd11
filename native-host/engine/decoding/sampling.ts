import { randomInt } from "node:crypto";
import type { SequenceEvaluateOptions, Token } from "node-llama-cpp";
import type { ModelRequest } from "../../../contracts/model-port.ts";

/** llama.cpp reads the one value past this range as "pick a seed". */
const seedCount = 2 ** 32 - 1;
const repeatWindow = 64;

/** `output` grows as the answer does. Penalties count only the answer's own tokens. */
export function samplingOptions(request: ModelRequest, output: Token[], limit: number): SequenceEvaluateOptions {
  const { seed, presence_penalty = 0, frequency_penalty = 0, repeat_penalty = 1 } = request;
  const countsWholeAnswer = presence_penalty !== 0 || frequency_penalty !== 0;
  const window = countsWholeAnswer ? limit : repeatWindow;
  return {
    temperature: request.temperature ?? 0.8,
    topK: Math.min(request.top_k ?? 40, 2 ** 31 - 1),
    topP: request.top_p ?? 0.95,
    minP: request.min_p ?? 0,
    // The library's own default is the current second, which gives simultaneous requests the same answer.
    seed: seed === undefined || seed === -1 ? randomInt(seedCount) : Math.abs(Math.trunc(seed)) % seedCount,
    repeatPenalty: {
      punishTokens: () => output.slice(-window),
      maxPunishTokens: window,
      penalty: repeat_penalty,
      presencePenalty: presence_penalty,
      frequencyPenalty: frequency_penalty,
    },
  };
}
