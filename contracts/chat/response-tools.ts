/** The tools that a request of Open Responses declares. */
import { z } from "zod";
import { maxTools, maybe } from "./fields.ts";
import { functionTool } from "./openai.ts";

const callable = z.discriminatedUnion("type", [
  functionTool.extend({ type: z.literal("function") }),
  z.object({
    type: z.literal("custom"),
    name: z.string().min(1),
    description: maybe(z.string()),
    format: maybe(
      z.discriminatedUnion("type", [
        z.object({ type: z.literal("text") }),
        z.object({ type: z.literal("grammar"), syntax: z.enum(["lark", "regex"]), definition: z.string() }),
      ]),
    ),
  }),
]);
export type Callable = z.infer<typeof callable>;

const clientTool = z.discriminatedUnion("type", [
  ...callable.options,
  z.object({
    type: z.literal("namespace"),
    name: z.string().min(1),
    description: maybe(z.string()),
    tools: z.array(callable).max(maxTools),
  }),
]);
export type ClientTool = z.infer<typeof clientTool>;

export const isClientTool = (tool: { type: string }): tool is ClientTool =>
  ["function", "custom", "namespace"].includes(tool.type);

const hostedTool = z.looseObject({ type: z.string() }).refine((tool) => !isClientTool(tool), { abort: true });

export const declaredTools = z.array(z.union([clientTool, hostedTool])).max(maxTools);
