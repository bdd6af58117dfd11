import type { Token } from "node-llama-cpp";
import { RoostError } from "../../../contracts/errors.ts";
import type { Prompt } from "./build-prompt.ts";

const sampleCharactersPerToken = 32;

/** Tokenizes a prompt that leaves room for an answer, and refuses any other. */
export function fitPrompt(
  { length: whole, encode }: Pick<Prompt, "length" | "encode">,
  model: string,
  window: number,
): Token[] {
  const overflow = (count: number, qualifier = ""): RoostError =>
    new RoostError(
      "context_overflow",
      `The prompt has ${qualifier}${count} tokens and ${model} holds ${window}, its answer included. Shorten the ` +
        "prompt or start a new chat, or use a longer context (ROOST_CONTEXT_SIZE, up to the model's own limit).",
      { param: "messages", details: { prompt_tokens: count, context_window: window } },
    );

  // Tokenizing holds up every stream, so a prompt far past the window is judged by its beginning.
  for (let length = window * sampleCharactersPerToken; length < whole; length *= 2) {
    const count = encode(length).length;
    if (count > 2 * window) throw overflow(Math.round((count * whole) / length), "about ");
  }
  const tokens = encode();
  if (tokens.length >= window) throw overflow(tokens.length);
  return tokens;
}
