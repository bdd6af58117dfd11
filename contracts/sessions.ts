import { z } from "zod";
import { errorDetail } from "./errors.ts";
import { answerPart, finishReason, toolSpec, usage } from "./model-port.ts";
import { defineRoute, done, listOf } from "./route.ts";

export const messageText = z
  .string()
  .max(1_000_000)
  .refine((text) => text.trim() !== "", "A message needs some text");

/** Where a message came in. The server stamps it; a caller cannot claim one. */
export const source = z.enum(["ui", "api", "dispatch"]);
export type Source = z.infer<typeof source>;

const common = { id: z.string(), at: z.iso.datetime(), text: z.string() };

const userMessage = z.object({
  ...common,
  role: z.literal("user"),
  source,
  queued: z.boolean().describe("Stored, and waiting for the running turn to end"),
});
export type UserMessage = z.infer<typeof userMessage>;

const assistantMessage = z.object({
  ...common,
  role: z.literal("assistant"),
  model: z.string(),
  parts: z.array(answerPart).describe("Reasoning, text and tool calls, in order"),
  finish_reason: z.enum([...finishReason.options, "cancelled"]),
  usage: usage.optional(),
});
export type AssistantMessage = z.infer<typeof assistantMessage>;

const toolMessage = z.object({
  ...common,
  role: z.literal("tool"),
  call_id: z.string(),
  tool: z.string(),
  outcome: z.enum(["succeeded", "failed", "unknown"]),
});
export type ToolMessage = z.infer<typeof toolMessage>;

export const sessionMessage = z.discriminatedUnion("role", [userMessage, assistantMessage, toolMessage]);
export type SessionMessage = z.infer<typeof sessionMessage>;

/** What every request of a session begins with. It is frozen, so that the prompt only grows. */
export const promptHead = z.object({ model: z.string(), system: z.string(), tools: z.array(toolSpec) });
export type PromptHead = z.infer<typeof promptHead>;

/** What the owner chose for one chat. Null follows the agent. */
export const sessionOptions = z.object({
  model: z.string().min(1).max(512).nullable(),
  working_folder: z.string().min(1).max(4096).nullable(),
  title: z.string().trim().min(1).max(200).nullable(),
  approval: z.enum(["ask", "auto", "full"]),
  mode: z.enum(["build", "plan"]),
});
export type SessionOptions = z.infer<typeof sessionOptions>;

const attempt = z.int().describe("Numbers each call of the model in this session");

export const eventBody = z.discriminatedUnion("type", [
  z.object({ type: z.literal("session.created"), id: z.string(), agent_id: z.string(), options: sessionOptions }),
  z.object({ type: z.literal("session.changed"), options: sessionOptions }),
  z.object({ type: z.literal("message.queued"), message: userMessage }),
  z.object({ type: z.literal("turn.started"), message_id: z.string() }),
  z.object({ type: z.literal("turn.prepared"), working_folder: z.string().nullable() }),
  z.object({ type: z.literal("prompt.started"), head: promptHead }),
  z.object({ type: z.literal("answer.started"), attempt }),
  z.object({ type: z.literal("answer.delta"), attempt, text: z.string(), reasoning: z.string() }),
  z.object({ type: z.literal("answer.discarded"), attempt }),
  z.object({ type: z.literal("answer.finished"), attempt, message: assistantMessage }),
  z.object({ type: z.literal("tool.started"), call_id: z.string() }),
  z.object({ type: z.literal("tool.finished"), message: toolMessage }),
  z.object({ type: z.literal("turn.delayed"), error: errorDetail, until: z.iso.datetime() }),
  z.object({ type: z.literal("turn.paused"), reason: z.string() }),
  z.object({ type: z.literal("turn.resumed") }),
  z.object({ type: z.literal("turn.cancelled") }),
  z.object({
    type: z.literal("turn.finished"),
    reason: z.enum(["done", "cancelled", "failed"]),
    error: errorDetail.optional(),
  }),
]);
export type EventBody = z.infer<typeof eventBody>;

const sessionState = z.enum(["idle", "running", "waiting"]).describe("`idle` means that nothing is queued either");
export type SessionState = z.infer<typeof sessionState>;

export const sessionEvent = z.intersection(
  z.object({
    number: z.int().describe("The SSE id"),
    at: z.iso.datetime(),
    state: sessionState.describe("The session's state after this event"),
  }),
  eventBody,
);
export type SessionEvent = z.infer<typeof sessionEvent>;

export const sessionSummary = z.object({
  id: z.string(),
  agent_id: z.string(),
  title: z.string().nullable().describe("The owner's title, or the start of the first message"),
  state: sessionState,
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});
export type SessionSummary = z.infer<typeof sessionSummary>;

const sessionView = z.object({
  ...sessionOptions.shape,
  ...sessionSummary.shape,
  cursor: z.int().describe("The last event that this view includes; follow events from here"),
  messages: z.array(sessionMessage).describe("In order, with queued ones last"),
  draft: z.object({ attempt, text: z.string(), reasoning: z.string() }).nullable().describe("The answer so far"),
  notice: z.string().nullable().describe("Why the running turn is delayed or paused"),
  error: errorDetail.nullable().describe("Why the last turn failed"),
  approvals: z.array(z.object({ id: z.string(), tool: z.string(), arguments: z.unknown() })),
});
export type SessionView = z.infer<typeof sessionView>;

/** What decides the opening of a chat's prompt. */
export type TurnChoices = Pick<SessionOptions, "model" | "working_folder"> & { agent_id: string };

const typed = z.string().max(1_000_000).default("").describe("What the user has typed so far");
const workedAhead = z.object({
  prepared: z.boolean().describe("False for a remote model, a busy chat, or with no model to ask"),
});

export const sessionRoutes = {
  prepareNew: defineRoute({
    method: "POST",
    path: "/sessions/prepare",
    summary: "Have a local model load and read ahead for a chat that is not started yet",
    access: "agents",
    body: sessionOptions
      .pick({ model: true, working_folder: true })
      .extend({ agent_id: z.string() })
      .partial()
      .extend({ draft: typed }),
    response: workedAhead,
  }),
  prepare: defineRoute({
    method: "POST",
    path: "/sessions/:id/prepare",
    summary: "Have a local model load and read a chat and its draft. It gives way to any real request",
    access: "agents",
    body: z.strictObject({ draft: typed }),
    response: workedAhead,
  }),
  create: defineRoute({
    method: "POST",
    path: "/sessions",
    summary: "Start a chat",
    access: "agents",
    body: z.strictObject({ agent_id: z.string(), ...sessionOptions.shape }).partial(),
    response: sessionView,
    status: 201,
  }),
  list: defineRoute({
    method: "GET",
    path: "/sessions",
    summary: "List chats, most recently active first",
    access: "agents",
    query: z.object({
      agent_id: z.string().optional(),
      limit: z.coerce.number().int().min(1).max(1000).default(200),
      offset: z.coerce.number().int().min(0).default(0),
    }),
    response: listOf(sessionSummary),
  }),
  show: defineRoute({
    method: "GET",
    path: "/sessions/:id",
    summary: "A chat's state and messages",
    access: "agents",
    response: sessionView,
  }),
  change: defineRoute({
    method: "PATCH",
    path: "/sessions/:id",
    summary: "Rename a chat, or change what its next turn runs with",
    access: "agents",
    body: z.strictObject(sessionOptions.shape).partial(),
    response: sessionView,
  }),
  remove: defineRoute({
    method: "DELETE",
    path: "/sessions/:id",
    summary: "Erase a chat",
    access: "agents",
    response: done,
  }),
  submit: defineRoute({
    method: "POST",
    path: "/sessions/:id/messages",
    summary: "Send a message. It is stored before the answer, and a repeated Idempotency-Key header is harmless",
    access: "agents",
    body: z.strictObject({ text: messageText }),
    response: z.object({ id: z.string(), duplicate: z.boolean() }),
    status: 202,
  }),
  cancel: defineRoute({
    method: "POST",
    path: "/sessions/:id/cancel",
    summary: "Stop the running turn and keep what it wrote; queued messages then run",
    access: "agents",
    response: done,
    status: 202,
  }),
  resume: defineRoute({
    method: "POST",
    path: "/sessions/:id/resume",
    summary: "Go on with a turn that paused or failed",
    access: "agents",
    response: done,
    status: 202,
  }),
  events: defineRoute({
    method: "GET",
    path: "/sessions/:id/events",
    summary: "Follow a chat's log, from the Last-Event-ID header or `after`",
    access: "agents",
    query: z.object({ after: z.coerce.number().int().min(0).default(0) }),
    events: sessionEvent,
  }),
};
