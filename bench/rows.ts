/** In the order of the report. */
export const rows = {
  restartLoaded: { name: "First token of a 3,000-token chat after a restart, model loaded", unit: "ms" },
  restartCold: { name: "The same, from process start", unit: "ms" },
  nextTurn: { name: "First token of the next turn at that depth", unit: "ms" },
  twelveChats: { name: "The same, with twelve such chats taking turns", unit: "ms" },
  rewrite: { name: "Rewriting a file with a small change", unit: "tokens/s" },
  json: { name: "JSON to a schema of ten fields", unit: "ms" },
  agentRun: { name: "A replayed 20-step agent run with one restart", unit: "s" },
  deepDecode: { name: "Decode at depth 3,000", unit: "tokens/s" },
  oneStream: { name: "Short decode, one stream", unit: "tokens/s" },
  fourStreams: { name: "Short decode, four streams, prompts included", unit: "tokens/s" },
  prefill: { name: "Cold prefill of 3,000 tokens", unit: "tokens/s" },
  memory: { name: "Peak memory", unit: "MB" },
  deepTokens: { name: "Check: the long chat's prompt", unit: "tokens" },
  jsonTokens: { name: "Check: the JSON's length", unit: "tokens" },
  rewriteKept: { name: "Check: the rewrite's text that is the file's", unit: "%" },
};
export type RowId = keyof typeof rows;

/** Whether more of a unit is better or worse. The others only show that the servers did the same work. */
export const directions: Partial<Record<string, number>> = { "tokens/s": 1, ms: -1, s: -1, MB: -1 };
