import type { LlamaModel, Token } from "node-llama-cpp";
import type { CacheMiss } from "../../../contracts/system.ts";
import { type Held, sharedLength, turnOpeningTokens } from "./prefix.ts";

export type Miss = Omit<CacheMiss, "at" | "model">;
export type Nearest = { tokens: Held["tokens"]; shared: number };

const excerptTokens = 16;

/** Of equal matches, the one that the prompt leaves least of. */
export function findNearest(candidates: readonly Held[], prompt: Token[]): Nearest {
  const [nearest = { tokens: [], shared: 0 }] = candidates
    .map(({ tokens }) => ({ tokens, shared: sharedLength(tokens, prompt) }))
    .filter(({ tokens }) => tokens.length > 0)
    .sort((a, b) => b.shared - a.shared || a.tokens.length - b.tokens.length);
  return nearest;
}

/** Says why a prompt did not simply go on from the nearest one, if it did not. */
export function diagnose(
  model: LlamaModel,
  prompt: Token[],
  { tokens, shared }: Nearest,
  { cached, damaged }: { cached: number; damaged: boolean },
): Miss | undefined {
  const reasons: [Miss["reason"], boolean][] = [
    ["damaged", damaged],
    ["empty", tokens.length === 0],
    ["diverged", shared < prompt.length && (shared < tokens.length - turnOpeningTokens || shared === 0)],
    ["no_checkpoint", cached < shared - turnOpeningTokens],
  ];
  const reason = reasons.find(([, applies]) => applies)?.[0];
  if (!reason) return undefined;
  const count = model.fileInfo.metadata.tokenizer.ggml.tokens.length;
  // A damaged file can name a token that there is not, which would abort llama.cpp.
  const spell = (all: Held["tokens"], from: number, to: number): string =>
    model.detokenize(
      Array.prototype.slice.call(all, Math.max(0, from), to).filter((token: number) => token < count),
      true,
    );
  return {
    reason,
    prompt_tokens: prompt.length,
    cached_tokens: cached,
    differs_at: shared,
    before: spell(prompt, shared - excerptTokens, shared),
    cached_text: spell(tokens, shared, shared + excerptTokens),
    prompt_text: spell(prompt, shared, shared + excerptTokens),
  };
}
