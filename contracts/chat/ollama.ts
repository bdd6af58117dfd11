/** Ollama's API. Its clients call these under /api. */
import { z } from "zod";
import { jsonObject, reasoningEffort, tokenLogprob } from "../model-port.ts";
import { defineRoute } from "../route.ts";
import { maxEmbeddingInputs } from "./embeddings.ts";
import { alternatives, maxTools, maybe, modelName, samplingFields, stopSequences, warnings } from "./fields.ts";
import { functionTool } from "./openai.ts";

const secondsPerUnit: Record<string, number> = { ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 };
const durationPart = /(\d+(?:\.\d+)?)(ns|us|µs|ms|s|m|h|$)/g;

/** Seconds, from a number or from a duration as Go writes one. */
const duration = z.union([
  z
    .string()
    .max(64)
    .transform((text, context) => {
      const parts = [...text.matchAll(durationPart)];
      if (parts.length === 0 || parts.map(([part]) => part).join("") !== text.replace(/^-/, "")) {
        context.addIssue({
          code: "custom",
          message: 'Give seconds, or a duration such as "10m" or "1h30m"',
          continue: true,
        });
      }
      const seconds = parts.reduce(
        (sum, [, count, unit]) => sum + Number(count) * (secondsPerUnit[unit ?? ""] ?? 1),
        0,
      );
      return text.startsWith("-") ? -seconds : seconds;
    }),
  z.number(),
]);

const loadFields = { model: modelName, keep_alive: maybe(duration) };

const generationFields = {
  ...loadFields,
  stream: maybe(z.boolean()).describe("True unless given"),
  format: maybe(z.union([z.enum(["json", ""]), jsonObject])),
  think: maybe(z.union([z.boolean(), reasoningEffort])),
  logprobs: maybe(z.boolean()),
  top_logprobs: maybe(alternatives),
  options: maybe(
    z.object({
      ...samplingFields,
      temperature: maybe(z.number().min(0)),
      repeat_penalty: maybe(z.number().min(0))
        .transform((penalty) => penalty || undefined)
        .optional(),
      num_predict: maybe(z.int()),
      stop: maybe(stopSequences),
    }),
  ),
};
export type GenerationFields = z.infer<z.ZodObject<typeof generationFields>>;

const toolCall = z.object({
  id: z.string().optional(),
  function: z.object({ index: z.int().optional(), name: z.string(), arguments: jsonObject }),
});
export type OllamaToolCall = z.infer<typeof toolCall>;

const images = maybe(z.array(z.string())).describe("Base64");
const sentToolCall = toolCall.extend({
  type: maybe(z.literal("function")),
  function: toolCall.shape.function.extend({ arguments: maybe(z.union([jsonObject, z.string()])) }),
});

const message = z.object({
  role: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["system", "user", "assistant", "tool"])),
  content: maybe(z.string()),
  thinking: maybe(z.string()),
  images,
  tool_calls: maybe(z.array(sentToolCall)),
  tool_name: maybe(z.string()),
  tool_call_id: maybe(z.string()),
});
export type OllamaMessage = z.infer<typeof message>;

const chatRequest = z.object({
  ...generationFields,
  messages: maybe(z.array(message)).describe("With none, the model is only loaded or unloaded"),
  tools: maybe(z.array(z.object({ type: maybe(z.literal("function")), function: functionTool })).max(maxTools)),
});

const generateRequest = z.object({
  ...generationFields,
  prompt: maybe(z.string()).describe("With none, the model is only loaded or unloaded"),
  system: maybe(z.string()),
  suffix: maybe(z.string()),
  raw: maybe(z.boolean()),
  images,
  template: maybe(z.literal("", "Go templates are not supported. Write the whole prompt, and set raw")),
  context: maybe(z.array(z.int()).max(0, "This is not supported. Send the earlier turns to /api/chat")),
});
export type GenerateRequest = z.infer<typeof generateRequest>;

const nanoseconds = z.int().optional();
const progress = z.object({
  model: z.string(),
  created_at: z.iso.datetime(),
  done: z.boolean(),
  done_reason: z.string().optional(),
  logprobs: z.array(tokenLogprob).optional(),
  total_duration: nanoseconds,
  load_duration: nanoseconds,
  prompt_eval_count: z.int().optional(),
  prompt_eval_duration: nanoseconds,
  eval_count: z.int().optional(),
  eval_duration: nanoseconds,
  warnings,
});
export type OllamaProgress = z.infer<typeof progress>;

const chatAnswer = progress.extend({
  message: z.object({
    role: z.literal("assistant"),
    content: z.string(),
    thinking: z.string().optional(),
    tool_calls: z.array(toolCall).optional(),
  }),
});
export type OllamaChatAnswer = z.infer<typeof chatAnswer>;

export const ollamaRoutes = {
  chat: defineRoute({
    method: "POST",
    path: "/chat",
    summary: "Ollama's chat. A stream is one such object a line",
    access: "models",
    body: chatRequest,
    response: chatAnswer,
  }),
  generate: defineRoute({
    method: "POST",
    path: "/generate",
    summary: "Ollama's generate. A stream is one such object a line",
    access: "models",
    body: generateRequest,
    response: progress.extend({ response: z.string(), thinking: z.string().optional() }),
  }),
  embed: defineRoute({
    method: "POST",
    path: "/embed",
    summary: "Ollama's embed",
    access: "models",
    body: z.object({
      ...loadFields,
      input: maybe(z.union([z.string(), z.array(z.string()).max(maxEmbeddingInputs)])),
      truncate: maybe(z.boolean()).describe("True unless given"),
      dimensions: maybe(z.int().positive()),
    }),
    response: z.object({
      model: z.string(),
      embeddings: z.array(z.array(z.number())),
      total_duration: nanoseconds,
      prompt_eval_count: z.int(),
      warnings,
    }),
  }),
  embeddings: defineRoute({
    method: "POST",
    path: "/api/embeddings",
    summary: "Ollama's older embeddings",
    access: "models",
    body: z.object({ ...loadFields, prompt: maybe(z.string()) }),
    response: z.object({ embedding: z.array(z.number()), warnings }),
  }),
};
