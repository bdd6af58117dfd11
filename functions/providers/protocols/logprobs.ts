import { z } from "zod";
import type { TokenLogprob } from "../../../contracts/model-port.ts";

type Likelihood = Omit<TokenLogprob, "top_logprobs">;

export function likelihood(token: string, logprob: number, bytes?: number[] | null): Likelihood {
  return { token, logprob, bytes: bytes ?? [...new TextEncoder().encode(token)] };
}

const candidate = z.object({ token: z.string(), logprob: z.number(), bytes: z.array(z.int()).nullish() });
const filled = ({ token, logprob, bytes }: z.infer<typeof candidate>): Likelihood => likelihood(token, logprob, bytes);

/** As Chat Completions and Responses both write them. */
export const openaiLogprobs = z.array(
  candidate
    .extend({ top_logprobs: z.array(candidate).nullish() })
    .transform((entry): TokenLogprob => ({ ...filled(entry), top_logprobs: (entry.top_logprobs ?? []).map(filled) })),
);
