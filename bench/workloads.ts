import type { Server } from "./servers/server.ts";

export const mostStreams = 4;

/** `round` begins every prompt, so that no server can answer from its cache and each gets the same text. */
export type Workload = { name: string; tokensPerSecond: (server: Server, round: number) => Promise<number> };

type Timing = { sentAt: number; firstAt: number; endedAt: number; computedTokens: number; outputTokens: number };

const logbook = Array.from(
  { length: 40 },
  (_, day) => `On day ${day + 1} the keeper climbed the tower, trimmed the lamp and counted the ships.`,
).join(" ");

export const workloads: Workload[] = [
  {
    name: "Prefill",
    async tokensPerSecond(server, round) {
      const { sentAt, endedAt, computedTokens } = await time(server, `${round} log`, `${logbook} Sum this up.`, 1);
      return (1000 * computedTokens) / (endedAt - sentAt);
    },
  },
  { name: "Decode, one stream", tokensPerSecond: (server, round) => decode(server, round, 1) },
  { name: "Decode, four streams", tokensPerSecond: (server, round) => decode(server, round, mostStreams) },
];

/** All tokens after each stream's first, over the time from the earliest first token to the last end. */
async function decode(server: Server, round: number, streams: number): Promise<number> {
  const prompt = "Write a story of a thousand words about a lighthouse keeper.";
  const timings = await Promise.all(
    Array.from({ length: streams }, (_, stream) => time(server, `${round} ${streams} ${stream}`, prompt, 96)),
  );
  const tokens = timings.reduce((sum, { outputTokens }) => sum + outputTokens - 1, 0);
  const began = Math.min(...timings.map(({ firstAt }) => firstAt));
  return (1000 * tokens) / (Math.max(...timings.map(({ endedAt }) => endedAt)) - began);
}

async function time({ name, client, model }: Server, label: string, prompt: string, limit: number): Promise<Timing> {
  const sentAt = performance.now();
  const stream = await client.chat.completions.create({
    model,
    // With no system message, some templates add a long one that other servers leave out.
    messages: [
      { role: "system", content: `${label}. You are a writer.` },
      { role: "user", content: prompt },
    ],
    temperature: 0,
    max_tokens: limit,
    stream: true,
    stream_options: { include_usage: true },
  });
  let firstAt = 0;
  for await (const { choices, usage } of stream) {
    // A first delta may carry only the role, and a reasoning model's first token is not `content`.
    const { role: _role, ...delta } = choices[0]?.delta ?? {};
    if (Object.values(delta).some(Boolean)) firstAt ||= performance.now();
    if (!usage) continue;
    const computedTokens = usage.prompt_tokens - (usage.prompt_tokens_details?.cached_tokens ?? 0);
    return { sentAt, firstAt, endedAt: performance.now(), computedTokens, outputTokens: usage.completion_tokens };
  }
  throw new Error(`${name} ended an answer without its usage.`);
}
