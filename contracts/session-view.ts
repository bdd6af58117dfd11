import { z } from "zod";
import { approval } from "./approvals.ts";
import { audience } from "./audience.ts";
import { errorDetail } from "./errors.ts";
import { goalProgress } from "./goals.ts";
import { reasoningEffort, toolSpec } from "./model-port.ts";
import { compaction, sessionMessage, source } from "./session-messages.ts";
import { agentFeatures, station, todoItem } from "./tools.ts";

/** What every request of a session begins with. It is frozen, so that the prompt only grows. */
export const promptHead = z.object({
  model: z.string(),
  system: z.string(),
  tools: z.array(toolSpec),
  notes: z.record(z.string(), z.string()).optional().describe("As they stood then. They follow the system text"),
});
export type PromptHead = z.infer<typeof promptHead>;

export const generation = z
  .strictObject({
    temperature: z.number().min(0).max(2),
    top_p: z.number().min(0).max(1),
    top_k: z.int(),
    min_p: z.number().min(0).max(1),
    presence_penalty: z.number().min(-2).max(2),
    frequency_penalty: z.number().min(-2).max(2),
    repeat_penalty: z.number().positive(),
    stop: z.array(z.string().min(1).max(1000)).max(64),
    max_tokens: z.int().positive(),
    seed: z.int(),
    effort: reasoningEffort,
  })
  .partial();
export type Generation = z.infer<typeof generation>;

/** What the owner chose for one chat. Null follows its project, then its agent. */
export const sessionOptions = z.object({
  model: z.string().min(1).max(512).nullable(),
  backend: z
    .string()
    .min(1)
    .max(300)
    .nullable()
    .describe("The id of an outside coding agent, or peer:NAME/AGENT. Null is Roost's own loop"),
  working_folder: z.string().min(1).max(4096).nullable(),
  title: z.string().trim().min(1).max(200).nullable(),
  pinned: z.boolean(),
  memory: z.boolean().describe("Off, the chat recalls nothing, and all that came from it is forgotten"),
  approval: z.enum(["ask", "auto", "full"]),
  mode: z.enum(["build", "plan"]),
  project_id: z.string().min(1).max(200).nullable(),
  instructions: z.string().max(200_000).nullable().describe("Follows the agent's system prompt"),
  generation: generation.describe("Each field replaces the agent's"),
});
export type SessionOptions = z.infer<typeof sessionOptions>;

export const defaultOptions: SessionOptions = {
  model: null,
  backend: null,
  working_folder: null,
  title: null,
  pinned: false,
  memory: true,
  approval: "auto",
  mode: "build",
  project_id: null,
  instructions: null,
  generation: {},
};

const parentLink = z.object({
  session_id: z.string(),
  agent_id: z.string(),
  effect_id: z.string(),
  features: agentFeatures.partial().describe("The most that it may have. A gate that is not named is off"),
  station: station.optional(),
  deferred: z.boolean().optional().describe("The tool that began it reports its end, after work of its own"),
  budget: z.object({ steps: z.int(), tokens: z.int() }),
});

export const sessionOrigin = z.object({
  source,
  audience: audience.optional().describe("Absent is the owner"),
  granted: z.array(z.string()).optional().describe("The tools and subjects that the owner allowed beforehand"),
  parent: parentLink.optional().describe("Present for a subagent"),
  team: z
    .object({ id: z.string(), member: z.string().describe("`orchestrator`, or the id of a worker's task") })
    .optional()
    .describe("Present for a team's member, and for its subagents"),
  forked_from: z.object({ session_id: z.string(), message_id: z.string() }).optional(),
});
export type SessionOrigin = z.infer<typeof sessionOrigin>;

/** What decides a chat's rights and the opening of its prompt. A chat that is not started yet has no id. */
export type TurnChoices = SessionOptions &
  Partial<Pick<SessionOrigin, "parent" | "source" | "granted" | "audience" | "team">> & {
    agent_id: string;
    session_id: string | null;
  };

export const sessionState = z
  .enum(["idle", "running", "waiting"])
  .describe("`idle` means that nothing is queued either");
export type SessionState = z.infer<typeof sessionState>;

export const sessionSummary = z.object({
  id: z.string(),
  agent_id: z.string(),
  project_id: sessionOptions.shape.project_id,
  parent_id: z.string().nullable().describe("The chat whose subagent this is"),
  source,
  title: z.string().nullable().describe("The owner's title, or a model's, or the start of the first message"),
  pinned: z.boolean(),
  state: sessionState,
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});
export type SessionSummary = z.infer<typeof sessionSummary>;

/** The part of a view that the server works out, and sends with each event that changes it. */
export const sessionStatus = z.object({
  title: sessionSummary.shape.title,
  notice: z.string().nullable().describe("Why the running turn is delayed or paused"),
  error: errorDetail.nullable().describe("Why the last turn failed"),
  approvals: z.array(approval).describe("Those that wait, a subagent's among them"),
  question: z
    .object({ question: z.string(), options: z.array(z.string()) })
    .nullable()
    .describe("Any message answers it"),
  plan: z.string().nullable().describe("The id of the message that holds a plan to approve"),
  todos: z.array(todoItem),
  goal: goalProgress.nullable().describe("The latest, until a turn without one begins"),
  running: z
    .array(z.object({ id: z.string(), call_id: z.string(), session_id: z.string().nullable() }))
    .describe("The calls under way. `session_id` is a subagent's chat"),
  context: z.object({ tokens: z.int(), window: z.int() }).nullable().describe("The count that decides compaction"),
});
export type SessionStatus = z.infer<typeof sessionStatus>;

export const sessionView = z.object({
  ...sessionOptions.shape,
  ...sessionSummary.shape,
  ...sessionStatus.shape,
  audience,
  forked_from: sessionOrigin.shape.forked_from.unwrap().nullable(),
  cursor: z.int().describe("The last event that this view includes; follow events from here"),
  messages: z.array(sessionMessage).describe("In order, with queued ones last"),
  earlier: z.boolean().describe("`last` has left out older messages"),
  compactions: z.array(compaction),
  draft: z
    .object({ attempt: z.int(), text: z.string(), reasoning: z.string() })
    .nullable()
    .describe("The answer so far"),
  output: z.record(z.string(), z.string()).describe("The end of each running call's output, by its id"),
});
export type SessionView = z.infer<typeof sessionView>;

/** A view holds this many characters of a running call's output. */
export const liveOutputLength = 8000;

export const messagePage = sessionView
  .pick({ earlier: true, compactions: true })
  .extend({ data: z.array(sessionMessage) });
export type MessagePage = z.infer<typeof messagePage>;

export const promptLine = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  text: z.string().describe("Its first line"),
});
export type PromptLine = z.infer<typeof promptLine>;
