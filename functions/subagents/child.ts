/** A child session, whose report is the result of the call that started it. */
import type { SessionOptions, SessionOrigin } from "../../contracts/sessions.ts";
import type { ToolOutcome } from "../../contracts/tools.ts";
import { sessionIdFor } from "../../core/ids.ts";
import { firstLine } from "../../core/session-state.ts";
import type { ToolResult } from "../../core/tool.ts";
import type { ToolContext } from "../../platform/feature.ts";
import { createSession, findSession } from "../sessions/index.ts";

const tokensPerStep = 20_000;

export const childId = ({ effectId }: Pick<ToolContext, "effectId">): Promise<string> => sessionIdFor(effectId);

interface Child extends Pick<NonNullable<SessionOrigin["parent"]>, "features" | "station" | "deferred"> {
  agentId: string;
  task: string;
  steps: number;
  options: Partial<SessionOptions>;
}

/** Harmless to repeat. */
export async function startChild(
  context: ToolContext,
  { agentId, task, steps, options, ...rights }: Child,
): Promise<ToolResult> {
  const { platform, chat, effectId } = context;
  const id = await childId(context);
  const budget = { steps, tokens: steps * tokensPerStep };
  await createSession(platform, {
    id,
    agentId,
    options: {
      title: firstLine(task),
      approval: chat.turn?.setup?.approval ?? "ask",
      project_id: chat.options.project_id,
      instructions: chat.options.instructions,
      ...options,
    },
    origin: {
      source: "subagent",
      granted: chat.origin.granted,
      team: chat.origin.team,
      parent: { session_id: chat.id, agent_id: chat.agentId, effect_id: effectId, budget, ...rights },
    },
  });
  await platform.session(id).submit("task", task, "subagent");
  return { awaits: id };
}

export async function cancelChild(context: ToolContext): Promise<ToolOutcome> {
  const id = await childId(context);
  await (await findSession(context.platform, id))?.cancel(true);
  return {
    outcome: "failed",
    text: "Cancelled. What the subagent had done stays done.",
    view: { kind: "subagent", session_id: id },
  };
}
