import { z } from "zod";
import { defineRoute } from "../route.ts";
import { maybe, modelName, warnings } from "./fields.ts";
import { inputs } from "./openai-fields.ts";

export const maxEmbeddingInputs = 2048;

export const embeddingRoute = defineRoute({
  method: "POST",
  path: "/embeddings",
  summary: "OpenAI Embeddings",
  access: "models",
  body: z.object({
    model: modelName,
    input: inputs(z.string().min(1, "An empty text has no embedding"), maxEmbeddingInputs),
    dimensions: maybe(z.int().positive()),
    encoding_format: maybe(z.enum(["float", "base64"])),
  }),
  response: z.object({
    object: z.literal("list"),
    model: z.string(),
    data: z.array(
      z.object({
        object: z.literal("embedding"),
        index: z.int(),
        embedding: z.union([z.array(z.number()), z.string()]),
      }),
    ),
    usage: z.object({ prompt_tokens: z.int(), total_tokens: z.int() }),
    warnings,
  }),
});
