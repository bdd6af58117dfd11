/**
 * An agent's calls pass through Roost's pipeline as these tools, which no model of Roost's is offered. To run one is
 * to permit it, if it asks, and to wait for the agent to carry it out.
 */
import { z } from "zod";
import { RoostError } from "../../contracts/errors.ts";
import type { CallKind, PermissionRequest } from "../../contracts/host/coders.ts";
import { type AgentFeatures, todoItem } from "../../contracts/tools.ts";
import type { Tool, Touch } from "../../core/tool.ts";
import { failed, unknownOutcome } from "../../core/transcript.ts";
import type { Effect } from "../../core/turn-state.ts";
import { defineTool, type ToolContext } from "../../platform/feature.ts";
import { commandTouches } from "../shell/index.ts";
import { edits } from "../tools/index.ts";

type Kind = Exclude<CallKind, "todos">;

/** An agent that may not use these tools of Roost's is not permitted the like. */
const counterparts: Record<Kind, { gate: keyof AgentFeatures; tools: string[] }> = {
  read: { gate: "files", tools: ["file_read"] },
  edit: { gate: "edits", tools: ["file_edit", "file_write"] },
  execute: { gate: "shell", tools: ["shell_run"] },
  fetch: { gate: "web", tools: ["web_fetch"] },
  other: { gate: "tools", tools: [] },
};

const effectOf = ({ chat, effectId }: ToolContext): Effect | undefined =>
  chat.turn?.effects.find(({ id }) => id === effectId);
const callOf = (context: ToolContext): { chat: string; id: string } => ({
  chat: context.chat.id,
  id: effectOf(context)?.call.id ?? "",
});
const requestOf = (context: ToolContext): Promise<PermissionRequest | null> =>
  context.platform.host.coders.asks(callOf(context));

async function touchesOf(
  kind: Kind,
  { title, paths, command, preview }: PermissionRequest,
  context: ToolContext,
): Promise<Touch[]> {
  const { backend, approval } = context.chat.turn?.setup ?? {};
  const reason = `${backend} asks for it`;
  if (kind === "execute" && command) return commandTouches(command, context);
  if (kind === "edit" && paths[0]) {
    const touchesAt = (path: string): Promise<Touch[]> =>
      edits("coder_edit", path, context).catch(() => [
        { kind: "act", subject: `coder_edit ${path}`, reason: "it is out of reach of Roost's file tools, and of undo" },
      ]);
    const asked: Touch[] = approval === "ask" ? [{ kind: "act", subject: `edits by ${backend}`, reason }] : [];
    return [...(await Promise.all(paths.map(touchesAt))).flat(), ...asked];
  }
  // A title alone may be the same for very different calls, and "always" covers a subject.
  const subject = `${backend}: ${title} ${paths.join(" ") || preview.replace(/\s+/g, " ")}`.trim();
  return [{ kind: kind === "read" || kind === "fetch" ? "fetch" : "act", subject, reason }];
}

const toolFor = (kind: Kind): Tool<ToolContext> =>
  defineTool({
    name: `coder_${kind}`,
    description: "A call of an outside coding agent.",
    input: z.looseObject({}),
    repeat: "idempotent",
    async touches(_input, context) {
      const request = await requestOf(context);
      if (!request) return [];
      const { gate, tools } = counterparts[kind];
      if (!context.rights.features[gate] || tools.some((tool) => context.rights.denied.includes(tool)))
        throw new RoostError("forbidden", `Not run: ${tools.join(" or ")} is turned off for this agent.`);
      return touchesOf(kind, request, context);
    },
    preview: async (_input, context) => (await requestOf(context))?.preview ?? "",
    async run(_input, context) {
      const { platform, reported, signal, repeated } = context;
      const lapsed = !repeated && effectOf(context)?.approval && !(await requestOf(context));
      if (lapsed) return failed("Not run: the coding agent stopped while it waited for this answer.");
      for await (const progress of platform.host.coders.follow({ ...callOf(context), reported }, signal)) {
        if ("result" in progress) return progress.result;
        context.report(progress.live);
      }
      return unknownOutcome;
    },
    async cancel({ platform, chat }) {
      await platform.host.coders.stop({ chat: chat.id, at: new Date().toISOString() });
      return failed("Cancelled. What it had done stays done.");
    },
  });

const todos = defineTool({
  name: "coder_todos",
  description: "The checklist of an outside coding agent.",
  input: z.object({ items: z.array(todoItem) }),
  repeat: "read",
  touches: () => [],
  run: async ({ items }) => ({ text: "The checklist is updated.", view: { kind: "todos", items } }),
});

export const callTools = [...(Object.keys(counterparts) as Kind[]).map(toolFor), todos];
