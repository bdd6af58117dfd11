/** Anthropic's Messages. */
import { z } from "zod";
import { jsonObject, reasoningEffort } from "../model-port.ts";
import { defineRoute } from "../route.ts";
import { maxTools, maybe, modelName, refused, samplingFields, stopSequences, textOr, warnings } from "./fields.ts";

const cacheable = { cache_control: maybe(z.object({ type: z.literal("ephemeral"), ttl: maybe(z.string()) })) };
export type Cacheable = z.infer<z.ZodObject<typeof cacheable>>;

const base64Source = z.object({ type: z.literal("base64"), media_type: z.string(), data: z.string() });
const urlSource = z.object({ type: z.literal("url"), url: z.string() });

const text = z.object({ type: z.literal("text"), text: z.string() });
const textBlock = text.extend(cacheable);
const imageBlock = z.object({
  type: z.literal("image"),
  source: z.discriminatedUnion("type", [base64Source, urlSource]),
  ...cacheable,
});
const contentBlock = z.discriminatedUnion("type", [
  textBlock,
  imageBlock,
  z.object({
    type: z.literal("document"),
    source: z.discriminatedUnion("type", [
      base64Source,
      urlSource,
      z.object({ type: z.literal("text"), media_type: maybe(z.string()), data: z.string() }),
      z.object({ type: z.literal("content"), content: textOr(z.discriminatedUnion("type", [textBlock, imageBlock])) }),
    ]),
    title: maybe(z.string()),
    context: maybe(z.string()),
    ...cacheable,
  }),
  z.object({
    type: z.literal("search_result"),
    source: z.string(),
    title: z.string(),
    content: z.array(textBlock),
    ...cacheable,
  }),
  z.object({ type: z.literal("tool_reference"), tool_name: z.string(), ...cacheable }),
]);
export type ContentBlock = z.infer<typeof contentBlock>;

const toolResult = z.object({
  type: z.literal("tool_result"),
  tool_use_id: z.string(),
  content: maybe(textOr(contentBlock)),
  is_error: maybe(z.boolean()),
  ...cacheable,
});

const thinking = z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string().default("") });
const redactedThinking = z.object({ type: z.literal("redacted_thinking"), data: z.string() });
const toolUse = z.object({
  type: z.literal("tool_use"),
  id: z.string(),
  name: z.string(),
  input: jsonObject,
});
const hostedToolBlock = z.looseObject({
  type: z.enum(["server_tool_use", "web_search_tool_result", "web_fetch_tool_result", "tool_search_tool_result"]),
});
const assistantBlock = z.discriminatedUnion("type", [
  textBlock,
  thinking,
  redactedThinking,
  toolUse.extend(cacheable),
  hostedToolBlock,
]);
export type AssistantBlock = z.infer<typeof assistantBlock>;

const message = z.discriminatedUnion("role", [
  z.object({
    role: z.literal("user"),
    content: textOr(z.discriminatedUnion("type", [...contentBlock.options, toolResult])),
  }),
  z.object({ role: z.literal("assistant"), content: textOr(assistantBlock) }),
  z.object({ role: z.literal("system"), content: textOr(textBlock) }),
]);
export type AnthropicMessage = z.infer<typeof message>;

const customTool = z.object({
  type: maybe(z.literal("custom")),
  name: z.string().min(1),
  description: maybe(z.string()),
  input_schema: jsonObject,
  strict: maybe(z.boolean()),
  ...cacheable,
});
export type CustomTool = z.infer<typeof customTool>;
const vendorTool = z.looseObject({ type: z.string().refine((type) => type !== "custom", { abort: true }) });

const parallel = { disable_parallel_tool_use: maybe(z.boolean()) };
const outputFormat = maybe(z.object({ type: z.literal("json_schema"), schema: jsonObject }));

const promptRequest = z.object({
  model: modelName,
  messages: z.array(message).min(1),
  system: maybe(textOr(textBlock)),
  tools: maybe(z.array(z.union([customTool, vendorTool])).max(maxTools)),
  tool_choice: maybe(
    z.discriminatedUnion("type", [
      z.object({ type: z.enum(["auto", "any", "none"]), ...parallel }),
      z.object({ type: z.literal("tool"), name: z.string(), ...parallel }),
    ]),
  ),
  thinking: maybe(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("enabled"), budget_tokens: z.int().positive() }),
      z.object({ type: z.enum(["adaptive", "between_tools", "disabled"]) }),
    ]),
  ),
  output_config: maybe(z.object({ effort: maybe(reasoningEffort), format: outputFormat })),
  output_format: outputFormat,
  speed: maybe(z.enum(["standard", "fast"])),
  ...cacheable,
  container: refused("Roost runs no code for a model API"),
  mcp_servers: maybe(z.array(z.unknown()).max(0, "Roost calls no server for a model API. Declare its tools in tools")),
});
export type PromptRequest = z.infer<typeof promptRequest>;

const messagesRequest = promptRequest.extend({
  max_tokens: z.int().positive(),
  stream: maybe(z.boolean()),
  stop_sequences: maybe(stopSequences),
  ...samplingFields,
});

const outputBlock = z.discriminatedUnion("type", [text, thinking, redactedThinking, toolUse]);
export type OutputBlock = z.infer<typeof outputBlock>;

const usage = z.object({
  input_tokens: z
    .int()
    .describe("The part of the prompt that was neither read from a cache nor charged as written to one"),
  cache_read_input_tokens: z.int(),
  cache_creation_input_tokens: z.int(),
  output_tokens: z.int(),
});
const ending = { stop_reason: z.string().nullable(), stop_sequence: z.string().nullable() };

const answer = z.object({
  id: z.string(),
  type: z.literal("message"),
  role: z.literal("assistant"),
  model: z.string(),
  content: z.array(outputBlock),
  ...ending,
  usage,
  warnings,
});
export type AnthropicAnswer = z.infer<typeof answer>;

const event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: answer }),
  z.object({ type: z.literal("content_block_start"), index: z.int(), content_block: outputBlock }),
  z.object({
    type: z.literal("content_block_delta"),
    index: z.int(),
    delta: z.discriminatedUnion("type", [
      z.object({ type: z.literal("text_delta"), text: z.string() }),
      z.object({ type: z.literal("thinking_delta"), thinking: z.string() }),
      z.object({ type: z.literal("signature_delta"), signature: z.string() }),
      z.object({ type: z.literal("input_json_delta"), partial_json: z.string() }),
    ]),
  }),
  z.object({ type: z.literal("content_block_stop"), index: z.int() }),
  z.object({ type: z.literal("message_delta"), delta: z.object(ending), usage }),
  z.object({ type: z.literal("message_stop") }),
]);
export type AnthropicEvent = z.infer<typeof event>;

export const anthropicRoutes = {
  messages: defineRoute({
    method: "POST",
    path: "/messages",
    summary: "Anthropic Messages, streamed or not",
    access: "models",
    body: messagesRequest,
    response: answer,
    events: event,
  }),
  countTokens: defineRoute({
    method: "POST",
    path: "/messages/count_tokens",
    summary: "Count the tokens of a Messages request, system text and tools included",
    access: "models",
    body: promptRequest,
    response: z.object({ input_tokens: z.int(), warnings }),
  }),
};
