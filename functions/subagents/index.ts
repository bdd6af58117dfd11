import { z } from "zod";
import type { SessionEvent } from "../../contracts/sessions.ts";
import type { ToolOutcome } from "../../contracts/tools.ts";
import { clip } from "../../core/compaction.ts";
import type { Chat } from "../../core/session-state.ts";
import { statusOf } from "../../core/session-status.ts";
import { lastSaid } from "../../core/transcript.ts";
import { defineFeature, defineTool } from "../../platform/feature.ts";
import type { Platform } from "../../platform/index.ts";
import { listAgents } from "../agents/index.ts";
import { findSession } from "../sessions/index.ts";
import { delegate } from "./delegate.ts";

export { cancelChild, childId, startChild } from "./child.ts";

const agentsList = defineTool({
  name: "agents_list",
  description: "List the owner's agents, to which you can delegate.",
  input: z.object({}),
  repeat: "read",
  gate: "delegation",
  touches: () => [],
  async run(_input, { platform }) {
    const lines = (await listAgents(platform)).map(({ name, description, working_folder: folder }) =>
      [name, description, folder && `works in ${folder}`].filter(Boolean).join(": "),
    );
    const elsewhere = (await platform.backends.agents()).map(({ id, name, description }) =>
      `${id}: ${name}, on another machine. ${description}`.trim(),
    );
    return { text: [...lines, ...elsewhere].join("\n") };
  },
});

async function resultOf(platform: Platform, chat: Chat, reason: string): Promise<ToolOutcome> {
  const { messages } = await platform.session(chat.id).view(50);
  const said = lastSaid(messages);
  const view = { kind: "subagent", session_id: chat.id } as const;
  if (reason === "done") return { outcome: "succeeded", text: said || "The subagent ended without a report.", view };
  const why = chat.error?.message ?? "The owner stopped the subagent.";
  return { outcome: "failed", text: said ? `${why} Its last words: ${clip(said, 2000)}` : why, view };
}

/** A parent that has had a report waits, and does not repeat its call. So a child that has no task yet says nothing. */
const concernsParent = ({ type, status }: SessionEvent): boolean =>
  type === "turn.finished" ||
  (type !== "session.created" && (status?.approvals !== undefined || status?.notice !== undefined));

export const subagents = defineFeature({
  tools: [delegate, agentsList],

  setUpTurn: async (_platform, { choices, notes }) =>
    choices.parent
      ? { notes: { ...notes, role: "Another agent gave you this task. Your last message is your report to it." } }
      : {},

  async sessionNews(platform, { chat, events }) {
    const { parent } = chat.origin;
    if (!parent || !events.some(concernsParent)) return;
    const ended = parent.deferred ? undefined : events.find((event) => event.type === "turn.finished");
    await (await findSession(platform, parent.session_id))?.report(parent.effect_id, {
      session_id: chat.id,
      // An earlier page of the log may have been reported with this same cursor, and no result.
      cursor: ended ? Number.MAX_SAFE_INTEGER : chat.cursor,
      approvals: statusOf(chat).approvals,
      paused: chat.turn?.pausedBecause ?? null,
      result: ended ? await resultOf(platform, chat, ended.reason) : null,
    });
  },
});
