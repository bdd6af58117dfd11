/** Open Responses, with the additions of OpenAI's Responses API that its clients use. */
import { z } from "zod";
import { jsonObject, reasoningEffort } from "../model-port.ts";
import { defineRoute } from "../route.ts";
import { alternatives, maxTools, maybe, modelName, refused, samplingFields, textOr, warnings } from "./fields.ts";
import { serviceFields } from "./openai-fields.ts";
import { inputItem, outputItem } from "./response-items.ts";
import { declaredTools } from "./response-tools.ts";

const namedTool = z.object({ type: z.enum(["function", "custom"]), name: z.string(), namespace: maybe(z.string()) });
const mode = z.enum(["auto", "none", "required"]);

const promptRequest = z.object({
  model: modelName,
  input: maybe(textOr(inputItem)),
  instructions: maybe(z.string()),
  previous_response_id: maybe(z.string().max(512)),
  tools: maybe(declaredTools),
  tool_choice: maybe(
    z.union([
      mode,
      z.discriminatedUnion("type", [
        namedTool,
        z.object({
          type: z.literal("allowed_tools"),
          mode: mode.default("auto"),
          tools: z.array(namedTool).max(maxTools),
        }),
      ]),
    ]),
  ),
  parallel_tool_calls: maybe(z.boolean()),
  text: maybe(
    z.object({
      format: maybe(
        z.discriminatedUnion("type", [
          z.object({ type: z.enum(["text", "json_object"]) }),
          z.object({
            type: z.literal("json_schema"),
            name: maybe(z.string()),
            schema: jsonObject,
            strict: maybe(z.boolean()),
          }),
        ]),
      ),
    }),
  ),
  reasoning: maybe(
    z.object({ effort: maybe(reasoningEffort), summary: maybe(z.enum(["auto", "concise", "detailed"])) }),
  ),
  truncation: maybe(z.enum(["auto", "disabled"])),
  chat_template_kwargs: maybe(jsonObject),
  conversation: refused("Use previous_response_id"),
  prompt: refused("Roost stores no prompts. Use instructions"),
});
export type ResponsePrompt = z.infer<typeof promptRequest>;

const createRequest = promptRequest.extend({
  stream: maybe(z.boolean()),
  store: maybe(z.boolean()).describe("True unless given"),
  background: maybe(z.boolean()),
  include: maybe(z.array(z.string()).max(32)),
  max_output_tokens: maybe(z.int().positive()),
  top_logprobs: maybe(alternatives),
  metadata: maybe(z.record(z.string(), z.string())),
  ...samplingFields,
  ...serviceFields,
});
export type ResponseRequest = z.infer<typeof createRequest>;

const resource = z.looseObject({
  id: z.string(),
  object: z.literal("response"),
  model: z.string(),
  created_at: z.int(),
  completed_at: z.int().nullable(),
  status: z.enum(["queued", "in_progress", "completed", "incomplete", "failed", "cancelled"]),
  incomplete_details: z.object({ reason: z.string() }).nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  output: z.array(outputItem),
  usage: z
    .object({
      input_tokens: z.int(),
      input_tokens_details: z.object({ cached_tokens: z.int() }),
      output_tokens: z.int(),
      output_tokens_details: z.object({ reasoning_tokens: z.int() }),
      total_tokens: z.int(),
    })
    .nullable(),
  previous_response_id: z.string().nullable(),
  background: z.boolean(),
  store: z.boolean(),
  warnings,
});
export type ResponseResource = z.infer<typeof resource>;

const event = z.looseObject({ type: z.string(), sequence_number: z.int() });
export type ResponseEvent = z.infer<typeof event>;

const cursor = z.string().nullable();

export const responseRoutes = {
  create: defineRoute({
    method: "POST",
    path: "/responses",
    summary: "Open Responses, streamed or not",
    access: "models",
    body: createRequest,
    response: resource,
    events: event,
  }),
  countTokens: defineRoute({
    method: "POST",
    path: "/responses/input_tokens",
    summary: "Count the tokens of a Responses request",
    access: "models",
    body: promptRequest,
    response: z.object({ object: z.literal("response.input_tokens"), input_tokens: z.int(), warnings }),
  }),
  show: defineRoute({
    method: "GET",
    path: "/responses/:id",
    summary: "Fetch a stored response, or resume the stream of a background one",
    access: "models",
    query: z.object({ stream: z.stringbool().optional(), starting_after: z.coerce.number().int().optional() }),
    response: resource,
    events: event,
  }),
  inputItems: defineRoute({
    method: "GET",
    path: "/responses/:id/input_items",
    summary: "List a stored response's input",
    access: "models",
    query: z.object({
      limit: z.coerce.number().int().min(1).max(100).default(20),
      order: z.enum(["asc", "desc"]).default("desc"),
      after: z.string().optional(),
    }),
    response: z.object({
      object: z.literal("list"),
      data: z.array(jsonObject),
      first_id: cursor,
      last_id: cursor,
      has_more: z.boolean(),
    }),
  }),
  cancel: defineRoute({
    method: "POST",
    path: "/responses/:id/cancel",
    summary: "Cancel a background response",
    access: "models",
    response: resource,
  }),
  remove: defineRoute({
    method: "DELETE",
    path: "/responses/:id",
    summary: "Delete a stored response",
    access: "models",
    response: z.object({ id: z.string(), object: z.literal("response"), deleted: z.literal(true) }),
  }),
};
