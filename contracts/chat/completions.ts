/** OpenAI's Completions: text continued with no chat template. */
import { z } from "zod";
import { defineRoute } from "../route.ts";
import { alternatives, maybe, warnings } from "./fields.ts";
import { completionFields, completionUsage, envelope, inputs, maxChoices } from "./openai-fields.ts";

const request = z.object({
  ...completionFields,
  prompt: inputs(z.string(), maxChoices),
  suffix: maybe(z.string()),
  echo: maybe(z.boolean()),
  logprobs: maybe(alternatives),
  best_of: maybe(z.int().positive()),
});
export type TextRequest = z.infer<typeof request>;

const completion = z.object({
  ...envelope,
  object: z.literal("text_completion"),
  choices: z.array(
    z.object({
      index: z.int(),
      text: z.string(),
      logprobs: z
        .object({
          tokens: z.array(z.string()),
          token_logprobs: z.array(z.number()),
          top_logprobs: z.array(z.record(z.string(), z.number())),
          text_offset: z.array(z.int()),
        })
        .nullable(),
      finish_reason: z.string().nullable(),
    }),
  ),
  usage: completionUsage.optional(),
  warnings,
});
export type TextCompletion = z.infer<typeof completion>;

export const completionRoute = defineRoute({
  method: "POST",
  path: "/completions",
  summary: "OpenAI Completions, streamed or not",
  access: "models",
  body: request,
  response: completion,
  events: completion,
});
