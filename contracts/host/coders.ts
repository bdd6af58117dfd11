import { z } from "zod";
import { coderCheck, manifest, signInNews } from "../coders.ts";
import { modelChunk } from "../model-port.ts";
import { toolOutcome } from "../tools.ts";

const launch = z.object({
  id: z.string(),
  name: z.string(),
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  through_roost: z.boolean().describe("It is pointed at Roost's models"),
  model: z.string().nullable().describe("Its own name for that model, to choose if it offers it"),
  mode: z.string().optional().describe("One of its own, which each thread is put in"),
  meta: z.record(z.string(), z.unknown()).optional().describe("Options of its own, for each thread"),
  mcp: z.object({ url: z.string(), key: z.string() }).nullable(),
});
export type Launch = z.infer<typeof launch>;

const chat = z.string();

const prompt = z.object({
  chat,
  agent: z.string(),
  turn: z.string(),
  folder: z.string(),
  launch,
  id: z.string().describe("Of the message. It is written to the process at most once"),
  text: z.string(),
  images: z.array(z.string()).describe("As data URLs"),
  after: z.string().nullable().describe("The last call that the chat has dealt with. If it still asks, it is refused"),
});
export type CoderPrompt = z.infer<typeof prompt>;

/** What a call is to Roost's policy. Each kind stands in the transcript as the tool `coder_KIND`. */
export type CallKind = "read" | "edit" | "execute" | "fetch" | "other" | "todos";

const request = z.object({
  title: z.string(),
  paths: z.array(z.string()).describe("Relative to the folder, if they are inside"),
  command: z.string().nullable().describe("If it runs in the folder itself"),
  preview: z.string(),
});
export type PermissionRequest = z.infer<typeof request>;

const call = z.object({ chat, id: z.string() });
const progress = z.union([z.object({ live: z.string() }), z.object({ result: toolOutcome })]);
export type CallProgress = z.infer<typeof progress>;

const run = z.string().regex(/^run_\w+$/);

export const coderMethods = {
  /** Roost's own address, and where each of these commands is. */
  look: {
    input: z.object({ commands: z.array(z.string()) }),
    output: z.object({ url: z.string(), paths: z.array(z.string().nullable()) }),
  },
  check: { input: launch, output: coderCheck },
  signIn: { input: z.object({ launch, method: z.string() }), chunk: signInNews },
  /** The last message that the chat's thread with this agent was sent. Null if there is no thread. */
  lastSent: { input: z.object({ chat, coder: z.string() }), output: z.string().nullable() },
  /** What the agent says up to its next call, as a model's answer. It sends the prompt or rejoins it. */
  answer: { input: prompt, chunk: modelChunk },
  /** The permission that a call asks for, if it does. */
  asks: { input: call, output: request.nullable() },
  /** Permits a call, and follows it to its end. It ends with no result if the call's process is gone. */
  follow: { input: call.extend({ reported: z.int() }), chunk: progress },
  /** Cancels the prompt under way, unless it began after this time. */
  stop: { input: z.object({ chat, at: z.iso.datetime() }), output: z.null() },
  /** Ends the chat's process, and all that it has started. */
  release: { input: z.object({ chat }), output: z.null() },
  /** Ends this agent's processes. */
  retire: { input: z.object({ coder: z.string() }), output: z.null() },
  unbind: { input: z.object({ chat, coder: z.string() }), output: z.null() },
  erase: { input: z.object({ chat }), output: z.null() },
  /** Makes an isolated run's folder, and answers with its real path. */
  openWorkspace: { input: z.object({ run }), output: z.string() },
  /** Releases the chat, then stores the run's files among the chat's blobs. */
  collect: { input: z.object({ run, chat, max_files: z.int(), max_megabytes: z.int() }), output: manifest },
  removeWorkspace: { input: z.object({ run }), output: z.null() },
};
