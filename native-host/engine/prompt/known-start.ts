import { randomUUID } from "node:crypto";
import type { Token } from "node-llama-cpp";
import type { ModelRequest } from "../../../contracts/model-port.ts";
import { buildPrompt, type Language } from "./build-prompt.ts";
import { textOf } from "./conversation.ts";
import { fitPrompt } from "./fit-prompt.ts";

/**
 * The tokens that a chat's next prompt will begin with, as far as the user has typed it. `settled` counts those
 * before the draft, which may yet be rewritten.
 */
export function knownStart(
  request: ModelRequest,
  language: Language,
  window: number,
): { tokens: Token[]; settled: number } {
  const last = request.messages.at(-1);
  const history = last?.role === "user" ? request.messages.slice(0, -1) : request.messages;
  const typed = last?.role === "user" ? textOf(last.parts, "text", "\n") : "";
  const upTo = (draft: string): Token[] => {
    const cursor = randomUUID();
    const messages = [...history, { role: "user" as const, parts: [{ type: "text" as const, text: draft + cursor }] }];
    const prompt = buildPrompt({ ...request, messages, prefill: false }, language);
    const length = Math.max(0, prompt.text.indexOf(cursor));
    const tokens = fitPrompt({ length, encode: (end = length) => prompt.encode(end) }, request.model, window);
    // The last token may join with what is typed next.
    return tokens.slice(0, -1);
  };
  const settled = upTo("");
  return { tokens: typed ? upTo(typed) : settled, settled: settled.length };
}
