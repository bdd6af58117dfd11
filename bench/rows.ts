/** What is measured, in the order of the report. A time is better when lower, and a speed when higher. */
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
  fourStreams: { name: "Short decode, four streams", unit: "tokens/s" },
  prefill: { name: "Cold prefill of 3,000 tokens", unit: "tokens/s" },
  memory: { name: "Peak memory", unit: "MB" },
};
export type RowId = keyof typeof rows;
