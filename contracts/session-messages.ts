import { z } from "zod";
import { agentStamp } from "./agent-messages.ts";
import { attachment } from "./attachments.ts";
import { channelStamp } from "./channel-stamp.ts";
import { goal } from "./goals.ts";
import { answerPart, finishReason, usage } from "./model-port.ts";
import { recollection } from "./recollection.ts";
import { toolOutcome } from "./tools.ts";

export const messageText = z
  .string()
  .max(1_000_000)
  .refine((text) => text.trim() !== "", "A message needs some text");

/** Nobody watches these chats: Roost or another program begins them. */
export const unattendedSources = ["schedule", "watcher", "heartbeat", "rule", "task", "team", "mcp"] as const;

/** Where a message or a chat came in. The server stamps it; a caller cannot claim one. */
export const source = z.enum([
  "ui",
  "api",
  "dispatch",
  "run",
  "subagent",
  "agent",
  "channel",
  "peer",
  ...unattendedSources,
]);
export type Source = z.infer<typeof source>;

export const isUnattended = (from: Source | undefined): boolean => unattendedSources.some((one) => one === from);

const common = { id: z.string(), at: z.iso.datetime(), text: z.string() };

export const userMessage = z.object({
  ...common,
  role: z.literal("user"),
  source,
  queued: z.boolean().describe("Stored, and waiting for the running turn to end"),
  steer: z.boolean().optional().describe("It joins the running turn at its next step"),
  client_id: z.string().optional().describe("As its sender gave it"),
  speaker: z.string().optional().describe("Who in a group said it"),
  via: channelStamp.optional(),
  from: agentStamp.optional(),
  recalled: z.array(recollection).optional().describe("The memories that were placed before it"),
  attachments: z.array(attachment).optional(),
  goal: goal.optional(),
  call: z
    .object({ name: z.string(), arguments: z.string() })
    .optional()
    .describe("An outside program's. It runs, and no model answers"),
  context: z.string().optional().describe("What Roost added for the model: the time, the mode, what has changed"),
});
export type UserMessage = z.infer<typeof userMessage>;

export type MessageExtras = Pick<
  UserMessage,
  "steer" | "client_id" | "speaker" | "via" | "from" | "attachments" | "goal" | "call"
>;

export const assistantMessage = z.object({
  ...common,
  role: z.literal("assistant"),
  model: z.string(),
  parts: z.array(answerPart).describe("Reasoning, text and tool calls, in order"),
  finish_reason: z.enum([...finishReason.options, "cancelled"]),
  usage: usage.optional(),
  reasoning_ms: z.int().optional().describe("How long the model reasoned"),
});
export type AssistantMessage = z.infer<typeof assistantMessage>;

export const toolMessage = z.object({
  ...common,
  ...toolOutcome.shape,
  role: z.literal("tool"),
  call_id: z.string(),
  tool: z.string().describe("The tool itself, also when it was called through capabilities_call"),
  check: z.string().optional().describe("The goal's check that this is the result of. It follows no call"),
});
export type ToolMessage = z.infer<typeof toolMessage>;

export const sessionMessage = z.discriminatedUnion("role", [userMessage, assistantMessage, toolMessage]);
export type SessionMessage = z.infer<typeof sessionMessage>;

/** What stands in the prompt for the messages up to one. They stay stored. */
export const compaction = z.object({
  at: z.iso.datetime(),
  through: z.string().describe("The last message that it stands for"),
  summary: z.string(),
  summarized_through: z.string().nullable().describe("Earlier than `through` if the summary could not be written"),
  kept: z.array(z.object({ text: z.string(), rank: z.int() })).describe("The owner's words, verbatim"),
  text: z.string().describe("All of it, as the model reads it"),
  tokens_before: z.int(),
  failure: z.string().nullable().describe("Why there is no new summary"),
});
export type Compaction = z.infer<typeof compaction>;
