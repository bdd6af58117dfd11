/** The items that a response of Open Responses takes and gives. */
import { z } from "zod";
import { tokenLogprob } from "../model-port.ts";
import { maybe, refused, textOr } from "./fields.ts";
import { declaredTools } from "./response-tools.ts";

const noFiles = refused("Roost stores no files. Send the content itself");

const contentPart = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["input_text", "output_text", "text"]), text: z.string(), logprobs: z.unknown().optional() }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("input_image"), file_id: noFiles, image_url: z.string() }),
  z
    .object({
      type: z.literal("input_file"),
      file_id: noFiles,
      file_data: maybe(z.string()),
      file_url: maybe(z.string()),
      filename: maybe(z.string()),
    })
    .refine((file) => file.file_data ?? file.file_url, "Give file_data or file_url"),
]);
export type ContentPart = z.infer<typeof contentPart>;

const echoed = { id: maybe(z.string()), status: maybe(z.string()) };
const call = { call_id: z.string(), name: z.string(), namespace: z.string().optional() };
const sentCall = { ...call, namespace: maybe(z.string()), ...echoed };
const texts = maybe(z.array(z.object({ type: z.string(), text: z.string() })));

const typedItem = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message"),
    role: z.enum(["system", "developer", "user", "assistant"]),
    content: textOr(contentPart),
    ...echoed,
  }),
  z.object({ type: z.literal("function_call"), arguments: z.string(), ...sentCall }),
  z.object({ type: z.literal("custom_tool_call"), input: z.string(), ...sentCall }),
  z.object({
    type: z.enum(["function_call_output", "custom_tool_call_output"]),
    call_id: z.string(),
    output: textOr(contentPart),
    ...echoed,
  }),
  z.object({
    type: z.literal("reasoning"),
    summary: texts,
    content: texts,
    encrypted_content: maybe(z.string()),
    ...echoed,
  }),
  z.object({ type: z.literal("additional_tools"), role: maybe(z.string()), tools: declaredTools, ...echoed }),
  z.looseObject({
    type: z.enum([
      "web_search_call",
      "image_generation_call",
      "tool_search_call",
      "tool_search_output",
      "configuration_update",
    ]),
  }),
  z.object({ type: z.literal("item_reference"), id: z.string() }),
]);

/** A message and a reference may leave out their type. */
export const inputItem = z.preprocess((item) => {
  if (typeof item !== "object" || item === null || ("type" in item && item.type)) return item;
  return { ...item, type: "id" in item && !("role" in item) ? "item_reference" : "message" };
}, typedItem);
export type InputItem = z.infer<typeof inputItem>;

const given = { id: z.string(), status: z.enum(["in_progress", "completed", "incomplete"]) };

const outputText = z.object({
  type: z.literal("output_text"),
  text: z.string(),
  annotations: z.array(z.never()),
  logprobs: z.array(tokenLogprob),
});

export const outputItem = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.array(outputText), ...given }),
  z.object({ type: z.literal("function_call"), arguments: z.string(), ...call, ...given }),
  z.object({ type: z.literal("custom_tool_call"), input: z.string(), ...call, ...given }),
  z.object({
    type: z.literal("reasoning"),
    summary: z.array(z.object({ type: z.literal("summary_text"), text: z.string() })),
    encrypted_content: z.string().optional(),
    ...given,
  }),
]);
export type OutputItem = z.infer<typeof outputItem>;
