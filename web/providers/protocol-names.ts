import type { Protocol } from "../../contracts/providers.ts";

export const protocolNames: Record<Protocol, string> = {
  "openai-chat": "Chat Completions",
  "openai-responses": "Responses",
  anthropic: "Anthropic Messages",
  google: "Gemini",
};
