import { z } from "zod";
import { errorDetail, RoostError } from "../contracts/errors.ts";

const { code, details } = errorDetail.shape;

/** Also fits the routes that keep OpenAI's shape. */
const failureBody = z.object({
  error: z.object({
    code: code.or(z.literal("context_length_exceeded").transform(() => "context_overflow" as const)),
    message: z.string(),
    param: z.string().nullish(),
    details,
  }),
});

export function readFailure(body: unknown): RoostError | undefined {
  const error = failureBody.safeParse(body).data?.error;
  return error && RoostError.fromJSON({ ...error, param: error.param ?? undefined });
}
