/** An agent's tool calls, in the terms of Roost's transcript. */
import { relative, resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { CallKind, PermissionRequest } from "../../contracts/host/coders.ts";
import type { ToolOutcome } from "../../contracts/tools.ts";
import { diffOf } from "../changes/diff.ts";
import { contains } from "../files/confinement.ts";

const longestOutput = 200_000;
const longestInput = 2000;

export type Call = acp.ToolCallUpdate;

const kinds: Partial<Record<acp.ToolKind, CallKind>> = {
  read: "read",
  search: "read",
  edit: "edit",
  delete: "edit",
  move: "edit",
  execute: "execute",
  fetch: "fetch",
};

export const hasEnded = ({ status }: Call): boolean => status === "completed" || status === "failed";

/** An update holds only what has changed. */
export function merged(known: Call | undefined, update: Call): Call {
  const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  return { ...known, ...Object.fromEntries(given), toolCallId: update.toolCallId };
}

const diffsIn = ({ content }: Call): acp.Diff[] => (content ?? []).filter((part) => part.type === "diff");

function shortened(folder: string, path: string): string {
  const whole = resolve(folder, path);
  return contains(folder, whole) ? relative(folder, whole) || "." : whole;
}

function pathsOf(call: Call, folder: string): string[] {
  return [...new Set([...diffsIn(call), ...(call.locations ?? [])].map(({ path }) => shortened(folder, path)))];
}

// The protocol leaves a call's input to each agent. These are the names that the known ones use.
const commandInput = z.object({ command: z.string(), cwd: z.string().nullish(), workdir: z.string().nullish() });
const entries = z.array(z.object({ content: z.string(), status: z.string() }));
const todoInput = z.object({ todos: entries });

export interface Shown {
  kind: CallKind;
  input: object;
}

export const checklist = (items: z.infer<typeof entries>): Shown => ({
  kind: "todos",
  input: { items: items.map(({ content, status }) => ({ text: content, done: status === "completed" })) },
});

export function show(call: Call, folder: string): Shown {
  const kind = kinds[call.kind ?? "other"] ?? "other";
  const todos = call.status === "completed" && kind === "other" && todoInput.safeParse(call.rawInput).data?.todos;
  if (todos) return checklist(todos);
  const command = kind === "execute" ? commandInput.safeParse(call.rawInput).data?.command : undefined;
  const paths = pathsOf(call, folder);
  if (command) return { kind, input: { command } };
  if (paths[0] && (kind === "edit" || call.kind === "read")) return { kind, input: { path: paths.join(", ") } };
  const input = JSON.stringify(call.rawInput ?? {}).length > longestInput ? undefined : call.rawInput;
  return { kind, input: { title: call.title ?? call.name ?? "a tool", input } };
}

async function diffView(
  call: Call,
  folder: string,
): Promise<Extract<ToolOutcome["view"], { kind: "diff" }> | undefined> {
  const files = await Promise.all(
    diffsIn(call).map(async ({ path: given, oldText, newText }) => {
      const path = shortened(folder, given);
      const before = typeof oldText === "string" ? Buffer.from(oldText) : null;
      const { diff, ...counts } = await diffOf(path, before, Buffer.from(newText));
      return { diff, change: { path, kind: before ? ("changed" as const) : ("created" as const), ...counts } };
    }),
  );
  return (
    files[0] && { kind: "diff", change: files[0].change, diff: files.map(({ diff }) => diff).join(""), dry_run: false }
  );
}

export async function requestOf(call: Call, folder: string): Promise<PermissionRequest> {
  const run = call.kind === "execute" ? commandInput.safeParse(call.rawInput).data : undefined;
  const isHere = shortened(folder, run?.cwd ?? run?.workdir ?? ".") === ".";
  const command = run && isHere ? run.command : null;
  const input = command || !call.rawInput ? outputOf(call) : JSON.stringify(call.rawInput, null, 2);
  return {
    title: call.title ?? call.name ?? "a tool",
    paths: pathsOf(call, folder),
    command,
    preview: (await diffView(call, folder))?.diff ?? (command ? "" : input),
  };
}

export function outputOf({ content }: Call): string {
  const texts = (content ?? []).flatMap((part) =>
    part.type === "content" && part.content.type === "text" ? part.content.text : [],
  );
  return texts.join("\n").slice(0, longestOutput).toWellFormed();
}

/** `asked` is the call as it was permitted, whose diff stands if the ending has none. */
export async function resultOf(call: Call, asked: Call | undefined, folder: string): Promise<ToolOutcome> {
  const raw = typeof call.rawOutput === "string" ? call.rawOutput : JSON.stringify(call.rawOutput);
  const text = outputOf(call) || raw?.slice(0, longestOutput).toWellFormed();
  if (call.status === "failed") return { outcome: "failed", text: text || "It failed." };
  const view = (asked && (await diffView(asked, folder))) ?? (await diffView(call, folder));
  return { outcome: "succeeded", text: text || "Done.", view };
}
