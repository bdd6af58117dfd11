/** The host's side of embedding. It goes a few inputs at a time, so that answers under way keep flowing. */
import { setTimeout } from "node:timers/promises";
import type { EmbeddingRequest, Embeddings } from "../../../contracts/model-port.ts";
import type { Input } from "../protocol.ts";
import type { Residency } from "../residency/index.ts";

const sliceInputs = 8;

export async function embedInSlices(
  request: EmbeddingRequest,
  embed: (slice: Input<"embed">) => Promise<Embeddings>,
): Promise<Embeddings> {
  const parts: Embeddings[] = [];
  for (let first = 0; first < request.input.length; first += sliceInputs) {
    parts.push(await embed({ ...request, input: request.input.slice(first, first + sliceInputs), first }));
  }
  return {
    vectors: parts.flatMap(({ vectors }) => vectors),
    input_tokens: parts.reduce((sum, { input_tokens }) => sum + input_tokens, 0),
    warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))],
  };
}

/** Two processes that each use every core slow each other many times over, so they take turns of equal length. */
export function takingTurns(chat: Residency): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let free: Promise<unknown> = Promise.resolve();
  return (work) => {
    let began = 0;
    const turn = free.then(() =>
      chat.whilePaused(() => {
        began = performance.now();
        return work();
      }),
    );
    const giveBack = () => (chat.busy ? setTimeout(performance.now() - began) : undefined);
    free = turn.then(giveBack, giveBack);
    return turn;
  };
}
