import { z } from "zod";
import type { EmbeddingRequest, Embeddings } from "../../contracts/model-port.ts";
import { estimateText } from "./estimate.ts";
import type { Exchange } from "./exchange.ts";
import { googlePath } from "./protocols/google-path.ts";

interface Batch {
  vectors: number[][];
  tokens: number | undefined;
}

const vector = z.array(z.number());

const openaiAnswer = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: vector })),
  usage: z.object({ prompt_tokens: z.int().optional() }).nullish(),
});

async function fromOpenai({ model, input, dimensions }: EmbeddingRequest, exchange: Exchange): Promise<Batch> {
  const { data, usage } = await exchange.read(openaiAnswer, "/embeddings", { model, input, dimensions });
  const vectors = data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  return { vectors, tokens: usage?.prompt_tokens };
}

const googleAnswer = z.object({
  embeddings: z.array(z.object({ values: vector })),
  usageMetadata: z.object({ promptTokenCount: z.int().optional() }).optional(),
});

async function fromGoogle(request: EmbeddingRequest, exchange: Exchange): Promise<Batch> {
  const model = googlePath(request.model, exchange);
  const requests = request.input.map((text) => {
    if (typeof text !== "string") throw exchange.refusal("input", "embeds text, not token ids.");
    return { model, content: { parts: [{ text }] }, outputDimensionality: request.dimensions };
  });
  const answer = await exchange.read(googleAnswer, `/${model}:batchEmbedContents`, { requests });
  return { vectors: answer.embeddings.map(({ values }) => values), tokens: answer.usageMetadata?.promptTokenCount };
}

/** `attempt` runs one call to the provider, so that a batch which succeeded is not paid for again. */
export async function embed(
  request: EmbeddingRequest,
  exchange: Exchange,
  attempt: (call: () => Promise<Batch>) => Promise<Batch>,
): Promise<Embeddings> {
  if (exchange.protocol === "anthropic") throw exchange.refusal("model", "makes no embeddings. Choose another model.");
  exchange.ignore(request, ["keep_alive_seconds"]);
  if (request.truncate) exchange.warn("truncate", `${exchange.provider.id} decides whether a long input is cut`);
  const [call, batchSize] = exchange.protocol === "google" ? [fromGoogle, 100] : [fromOpenai, 2048];
  const vectors: number[][] = [];
  let input_tokens = 0;
  for (let start = 0; start < request.input.length; start += batchSize) {
    const input = request.input.slice(start, start + batchSize);
    const batch = await attempt(async () => {
      const answer = await call({ ...request, input }, exchange);
      if (answer.vectors.length === input.length) return answer;
      throw new Error(`It gave ${answer.vectors.length} vectors for ${input.length} inputs`);
    });
    if (request.dimensions && batch.vectors[0]?.length !== request.dimensions) {
      throw exchange.refusal("dimensions", `gave vectors of ${batch.vectors[0]?.length}. Leave the field out.`);
    }
    if (batch.tokens === undefined) exchange.warn("usage", `${exchange.provider.id} gave none, so it is an estimate`);
    input_tokens += batch.tokens ?? input.reduce((sum: number, text) => sum + estimateText(text), 0);
    vectors.push(...batch.vectors.map(toUnitLength));
  }
  return { vectors, input_tokens, warnings: [...exchange.warnings] };
}

function toUnitLength(values: number[]): number[] {
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1;
  return values.map((value) => value / length);
}
