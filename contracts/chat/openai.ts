/** OpenAI's Chat Completions. */
import { z } from "zod";
import { jsonObject, reasoningEffort, tokenLogprob } from "../model-port.ts";
import { defineRoute } from "../route.ts";
import { alternatives, maxTools, maybe, refused, textOr, warnings } from "./fields.ts";
import { completionFields, completionUsage, envelope, serviceFields } from "./openai-fields.ts";

const textPart = z.object({ type: z.literal("text"), text: z.string() });
const refusalPart = z.object({ type: z.literal("refusal"), refusal: z.string() });
const inputContent = textOr(
  z.discriminatedUnion("type", [
    textPart,
    z.object({
      type: z.literal("image_url"),
      image_url: z.union([z.object({ url: z.string() }), z.string().transform((url) => ({ url }))]),
    }),
    z.object({ type: z.literal("file"), file: z.object({ file_data: z.string(), filename: maybe(z.string()) }) }),
  ]),
);

const toolCall = z.object({
  id: z.string(),
  type: z.literal("function").optional(),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const sentToolCall = toolCall.extend({
  index: maybe(z.int()),
  function: z.object({
    name: z.string(),
    arguments: z.union([z.string(), jsonObject.transform((given) => JSON.stringify(given))]),
  }),
});

const message = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "developer"]), content: textOr(textPart) }),
  z.object({ role: z.literal("user"), content: inputContent }),
  z.object({
    role: z.literal("assistant"),
    content: maybe(textOr(z.discriminatedUnion("type", [textPart, refusalPart]))),
    refusal: maybe(z.string()),
    reasoning_content: maybe(z.string()),
    reasoning: maybe(z.string()),
    tool_calls: maybe(z.array(sentToolCall)),
  }),
  z.object({
    role: z.literal("tool"),
    tool_call_id: z.string(),
    name: maybe(z.string()),
    content: maybe(inputContent),
  }),
]);
export type ChatMessage = z.infer<typeof message>;

export const functionTool = z.object({
  name: z.string().min(1),
  description: maybe(z.string()),
  parameters: maybe(jsonObject),
  strict: maybe(z.boolean()),
});
export type FunctionTool = z.infer<typeof functionTool>;

const namedFunction = z.object({ type: z.literal("function"), function: z.object({ name: z.string() }) });

const chatRequest = z.object({
  ...completionFields,
  messages: z.array(message).min(1),
  tools: maybe(z.array(z.object({ type: z.literal("function"), function: functionTool })).max(maxTools)),
  tool_choice: maybe(
    z.union([
      z.enum(["auto", "none", "required", "any"]),
      z.discriminatedUnion("type", [
        namedFunction,
        z.object({
          type: z.literal("allowed_tools"),
          allowed_tools: z.object({ mode: z.enum(["auto", "required"]), tools: z.array(namedFunction).max(maxTools) }),
        }),
      ]),
    ]),
  ),
  parallel_tool_calls: maybe(z.boolean()),
  response_format: maybe(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("text") }),
      z.object({ type: z.literal("json_object"), schema: maybe(jsonObject) }),
      z.object({
        type: z.literal("json_schema"),
        json_schema: z.object({ name: maybe(z.string()), schema: maybe(jsonObject), strict: maybe(z.boolean()) }),
      }),
    ]),
  ),
  max_completion_tokens: maybe(z.int().positive()),
  logprobs: maybe(z.boolean()),
  top_logprobs: maybe(alternatives),
  reasoning_effort: maybe(reasoningEffort),
  reasoning: maybe(
    z.object({ effort: maybe(reasoningEffort), max_tokens: maybe(z.int().positive()), enabled: maybe(z.boolean()) }),
  ),
  chat_template_kwargs: maybe(jsonObject),
  continue_final_message: maybe(z.boolean()).describe("Go on from the last message, which is the assistant's"),
  ...serviceFields,
  store: maybe(z.boolean()),
  modalities: maybe(z.array(z.literal("text", "Only text can be generated"))),
  audio: refused("Only text can be generated"),
  functions: maybe(z.array(z.unknown()).max(0, "This is not supported. Use tools")),
  function_call: refused("Use tool_choice"),
  web_search_options: refused("Declare a search function in tools"),
});
export type ChatRequest = z.infer<typeof chatRequest>;

const logprobs = z.object({ content: z.array(tokenLogprob), refusal: z.null() }).nullable();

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
      logprobs,
      finish_reason: z.string(),
    }),
  ),
  usage: completionUsage,
  warnings,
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
  choices: z.array(z.object({ index: z.int(), delta, logprobs, finish_reason: z.string().nullable() })),
  usage: completionUsage.nullish(),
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
