/** OpenAI's Chat Completions. Unknown fields pass validation, so that the handler can name them in a warning. */
import { z } from "zod";
import { jsonObject } from "../model-port.ts";
import { defineRoute } from "../route.ts";

const textPart = z.object({ type: z.literal("text"), text: z.string() });
const imagePart = z.object({ type: z.literal("image_url"), image_url: z.object({ url: z.string() }) });
const refusalPart = z.object({ type: z.literal("refusal"), refusal: z.string() });
const content = <Part extends z.ZodType>(part: Part): z.ZodUnion<[z.ZodString, z.ZodArray<Part>]> =>
  z.union([z.string(), z.array(part)]);
const inputContent = content(z.discriminatedUnion("type", [textPart, imagePart]));

const toolCall = z.object({
  id: z.string(),
  type: z.literal("function").optional(),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const message = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "developer"]), content: content(textPart) }),
  z.object({ role: z.literal("user"), content: inputContent }),
  z.object({
    role: z.literal("assistant"),
    content: content(z.discriminatedUnion("type", [textPart, refusalPart])).nullish(),
    reasoning_content: z.string().nullish(),
    tool_calls: z.array(toolCall).nullish(),
  }),
  z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: inputContent }),
]);
export type ChatMessage = z.infer<typeof message>;

const tool = z.object({
  type: z.literal("function"),
  function: z.object({
    name: z.string().min(1),
    description: z.string().nullish(),
    parameters: jsonObject.nullish(),
    strict: z.boolean().nullish(),
  }),
});

export const chatRequest = z.looseObject({
  model: z.string().min(1),
  messages: z.array(message).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  tools: z.array(tool).nullish(),
  tool_choice: z
    .union([
      z.enum(["auto", "none", "required"]),
      z.object({ type: z.literal("function"), function: z.object({ name: z.string() }) }),
    ])
    .nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  response_format: z
    .discriminatedUnion("type", [
      z.object({ type: z.enum(["text", "json_object"]) }),
      z.object({
        type: z.literal("json_schema"),
        json_schema: z.object({
          name: z.string().optional(),
          schema: jsonObject.optional(),
          strict: z.boolean().nullish(),
        }),
      }),
    ])
    .nullish(),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  top_k: z.int().nullish(),
  min_p: z.number().min(0).max(1).nullish(),
  seed: z.number().nullish(),
  stop: z.union([z.string(), z.array(z.string()).max(64)]).nullish(),
  presence_penalty: z.number().min(-2).max(2).nullish(),
  frequency_penalty: z.number().min(-2).max(2).nullish(),
  repeat_penalty: z.number().positive().nullish(),
  n: z.literal(1, "Only one choice can be generated").nullish(),
  logprobs: z.literal(false, "Log probabilities are not available").nullish(),
});
export type ChatRequest = z.infer<typeof chatRequest>;

const usage = z.object({
  prompt_tokens: z.int(),
  completion_tokens: z.int(),
  total_tokens: z.int(),
  prompt_tokens_details: z.object({ cached_tokens: z.int() }),
  completion_tokens_details: z.object({ reasoning_tokens: z.int() }),
});
export type ChatUsage = z.infer<typeof usage>;

const envelope = { id: z.string(), created: z.int(), model: z.string() };

const completion = z.object({
  ...envelope,
  object: z.literal("chat.completion"),
  choices: z.array(
    z.object({
      index: z.int(),
      message: z.object({
        role: z.literal("assistant"),
        content: z.string().nullable(),
        refusal: z.null(),
        reasoning_content: z.string().optional(),
        tool_calls: z.array(toolCall).optional(),
      }),
      logprobs: z.null(),
      finish_reason: z.string(),
    }),
  ),
  usage,
});
export type ChatCompletion = z.infer<typeof completion>;

const delta = z.object({
  role: z.literal("assistant").optional(),
  content: z.string().optional(),
  reasoning_content: z.string().optional(),
  tool_calls: z
    .array(
      z.object({
        index: z.int(),
        id: z.string().optional(),
        type: z.literal("function").optional(),
        function: z.object({ name: z.string().optional(), arguments: z.string() }),
      }),
    )
    .optional(),
});

const completionChunk = z.object({
  ...envelope,
  object: z.literal("chat.completion.chunk"),
  choices: z.array(z.object({ index: z.int(), delta, logprobs: z.null(), finish_reason: z.string().nullable() })),
  usage: usage.nullish(),
});
export type ChatCompletionChunk = z.infer<typeof completionChunk>;

export const openaiRoutes = {
  chat: defineRoute({
    method: "POST",
    path: "/chat/completions",
    summary: "OpenAI Chat Completions, streamed or not",
    access: "models",
    body: chatRequest,
    response: completion,
    events: completionChunk,
  }),
};
