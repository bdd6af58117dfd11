import { isUtf8 } from "node:buffer";
import type { Token } from "node-llama-cpp";
import type { TokenLogprob } from "../../../contracts/model-port.ts";
import type { Likelihood, Sampled } from "../decoding/sampler.ts";
import type { Vocabulary } from "../prompt/vocabulary.ts";
import type { AnswerReader } from "./answer-reader.ts";

/** Feeds tokens to a reader as whole characters, and ends reasoning that has used up its budget. */
export class TokenReader {
  reasoningTokens = 0;
  readonly #reader: AnswerReader;
  readonly #vocabulary: Vocabulary;
  readonly #budget: { tokens: number; ending: string };
  readonly #utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
  #betweenCharacters = true;

  constructor(reader: AnswerReader, vocabulary: Vocabulary, budget: { tokens: number; ending: string }) {
    this.#reader = reader;
    this.#vocabulary = vocabulary;
    this.#budget = budget;
  }

  read({ token, likelihood }: Sampled): void {
    const bytes = this.#vocabulary.bytes(token);
    if (this.#vocabulary.isControl(token) && !this.#reader.needs(Buffer.from(bytes).toString())) return;
    const logprob: TokenLogprob | undefined = likelihood && {
      ...this.#describe({ token, logprob: likelihood.logprob }),
      top_logprobs: likelihood.alternatives.map((alternative) => this.#describe(alternative)),
    };
    this.#betweenCharacters = isUtf8(bytes);
    this.#reader.read(this.#utf8.decode(bytes, { stream: true }), logprob);
    if (this.#reader.reasoning) this.reasoningTokens++;
  }

  forced(): Token[] {
    const due = this.reasoningTokens >= this.#budget.tokens && this.#reader.interruptible && this.#betweenCharacters;
    return due ? this.#vocabulary.encodeContinuation(this.#budget.ending) : [];
  }

  #describe({ token, logprob }: Likelihood): Omit<TokenLogprob, "top_logprobs"> {
    const bytes = this.#vocabulary.bytes(token);
    return { token: Buffer.from(bytes).toString(), bytes: [...bytes], logprob };
  }
}
