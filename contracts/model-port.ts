/** The one vocabulary in which Roost talks to every model, local or remote. */
import { z } from "zod";

export const jsonObject = z.record(z.string(), z.unknown());

/** Opaque state, such as a reasoning signature, that a provider needs back with the part it came with. */
const providerData = z.record(z.string(), jsonObject).optional();

const textPart = z.object({ type: z.literal("text"), text: z.string() });
const imagePart = z.object({ type: z.literal("image"), url: z.string().describe("A data: or https: URL") });
const reasoningPart = z.object({ type: z.literal("reasoning"), text: z.string(), provider_data: providerData });
export const toolCallPart = z.object({
  type: z.literal("tool_call"),
  id: z.string(),
  name: z.string(),
  arguments: z.string().describe("JSON text, exactly as the model wrote it"),
  provider_data: providerData,
});
export type ToolCallPart = z.infer<typeof toolCallPart>;

const inputPart = z.discriminatedUnion("type", [textPart, imagePart]);
export type InputPart = z.infer<typeof inputPart>;

export const answerPart = z.discriminatedUnion("type", [textPart, reasoningPart, toolCallPart]);
export type AnswerPart = z.infer<typeof answerPart>;

export const modelMessage = z.discriminatedUnion("role", [
  z.object({ role: z.literal("system"), text: z.string() }),
  z.object({ role: z.literal("user"), parts: z.array(inputPart) }),
  z.object({ role: z.literal("assistant"), parts: z.array(answerPart) }),
  z.object({
    role: z.literal("tool"),
    call_id: z.string(),
    parts: z.array(inputPart),
    is_error: z.boolean().optional(),
  }),
]);
export type ModelMessage = z.infer<typeof modelMessage>;

export const toolSpec = z.object({
  name: z.string(),
  description: z.string().optional(),
  parameters: jsonObject.describe("JSON Schema"),
  strict: z.boolean().optional(),
});
export type ToolSpec = z.infer<typeof toolSpec>;

export const modelRequest = z.object({
  model: z.string(),
  messages: z.array(modelMessage),
  tools: z.array(toolSpec).optional(),
  tool_choice: z.union([z.enum(["auto", "none", "required"]), z.object({ name: z.string() })]).optional(),
  parallel_tool_calls: z.boolean().optional(),
  response_format: z
    .object({ name: z.string().optional(), schema: jsonObject.optional(), strict: z.boolean().optional() })
    .optional()
    .describe("Answer in JSON: any object, or a value that fits the schema"),
  max_tokens: z.int().positive().optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  top_k: z.int().optional(),
  min_p: z.number().optional(),
  seed: z.number().optional(),
  stop: z.array(z.string()).optional(),
  presence_penalty: z.number().optional(),
  frequency_penalty: z.number().optional(),
  repeat_penalty: z.number().optional(),
});
export type ModelRequest = z.infer<typeof modelRequest>;

export const usage = z.object({
  input_tokens: z.int().describe("The whole prompt, cached part included"),
  cached_tokens: z.int(),
  output_tokens: z.int().describe("Reasoning included"),
  reasoning_tokens: z.int().optional(),
});
export type Usage = z.infer<typeof usage>;

export const finishReason = z.enum(["stop", "length", "tool_calls", "content_filter"]);
export type FinishReason = z.infer<typeof finishReason>;

/**
 * A stream is one `start`, any content, and one `finish`. Whatever is wrong with the request is thrown before
 * `start`, which comes before the prompt is computed, so that a route can still choose its status.
 */
export const modelChunk = z.discriminatedUnion("type", [
  z.object({ type: z.literal("start"), warnings: z.array(z.string()), input_tokens: z.int().optional() }),
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("reasoning"), text: z.string(), provider_data: providerData }),
  z.object({ type: z.literal("tool_call_start"), id: z.string(), name: z.string(), provider_data: providerData }),
  z.object({ type: z.literal("tool_call_delta"), id: z.string(), arguments: z.string() }),
  z.object({
    type: z.literal("finish"),
    reason: finishReason,
    usage,
    stop_sequence: z.string().optional(),
    timings: z.object({ prefill_ms: z.number(), decode_ms: z.number() }).optional(),
  }),
]);
export type ModelChunk = z.infer<typeof modelChunk>;
export type FinishChunk = Extract<ModelChunk, { type: "finish" }>;
