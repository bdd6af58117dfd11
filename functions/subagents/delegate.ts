import { z } from "zod";
import type { StoredAgent } from "../../contracts/agents.ts";
import { RoostError } from "../../contracts/errors.ts";
import { isPeerAgent } from "../../contracts/peers.ts";
import { ownersFolder, sandboxIn } from "../../contracts/sandbox-options.ts";
import { messageText } from "../../contracts/sessions.ts";
import type { Touch } from "../../core/tool.ts";
import { defineTool, type ToolContext } from "../../platform/feature.ts";
import { listAgents } from "../agents/index.ts";
import { cancelChild, startChild } from "./child.ts";

const usualSteps = 25;

const input = z.object({
  task: messageText.describe("All that it needs to know. It sees nothing of this chat"),
  agent: z.string().max(200).nullish().describe("A name from agents_list. By default, one like you"),
  read_only: z.boolean().nullish().describe("Several read-only subagents can work at once"),
  max_steps: z.int().min(1).max(100).nullish(),
});

interface Posting {
  agent: StoredAgent;
  folder: string | null;
  readOnly: boolean;
}

async function postingOf(
  asked: z.output<typeof input>,
  { platform, chat, workingFolder }: ToolContext,
): Promise<Posting> {
  const agents = await listAgents(platform);
  const wanted = asked.agent?.toLowerCase() || chat.agentId;
  const agent = agents.find(({ id }) => id === wanted) ?? agents.find(({ name }) => name.toLowerCase() === wanted);
  if (!agent) {
    throw new RoostError(
      "not_found",
      `There is no agent "${asked.agent}". There are: ${agents.map(({ name }) => name).join(", ")}.`,
    );
  }
  const own = agent.id === chat.agentId ? null : agent.working_folder;
  return {
    agent,
    folder: own ?? ownersFolder(workingFolder),
    readOnly: Boolean(asked.read_only) || chat.turn?.setup?.mode === "plan",
  };
}

export const delegate = defineTool({
  name: "delegate",
  description: "Hand a task to a subagent, another agent that works in a chat of its own, and get its report.",
  input,
  repeat: "idempotent",
  gate: "delegation",

  /** What the subagent does is judged call by call. Only what reaches beyond this chat's own rights asks here. */
  async touches(asked, context) {
    if (isPeerAgent(asked.agent)) {
      await context.platform.backends.check(asked.agent);
      return [{ kind: "act", subject: `delegate ${asked.agent}`, reason: "the task would be sent to another machine" }];
    }
    const { agent, folder, readOnly } = await postingOf(asked, context);
    const touches: Touch[] = [{ kind: readOnly ? "read" : "edit", path: "." }];
    if (folder && folder !== ownersFolder(context.workingFolder)) {
      touches.push({
        // No level of approval lets a sandbox lend itself a folder.
        kind: sandboxIn(context.workingFolder) ? "consent" : "act",
        subject: `delegate ${agent.id} in ${folder}`,
        reason: `${agent.name} works in another folder`,
      });
    }
    const model = agent.id === context.chat.agentId ? null : agent.model;
    if (model && model !== context.chat.head?.model && !(await context.platform.models.find(model)).local) {
      touches.push({
        kind: "act",
        subject: `delegate ${agent.id} on ${model}`,
        reason: `the task would be sent to ${model}`,
      });
    }
    return touches;
  },

  async run(asked, context) {
    const { chat, rights } = context;
    const child = { task: asked.task, steps: asked.max_steps ?? usualSteps, features: rights.features };
    if (isPeerAgent(asked.agent))
      return startChild(context, { ...child, agentId: chat.agentId, options: { backend: asked.agent } });
    const { agent, folder, readOnly } = await postingOf(asked, context);
    return startChild(context, {
      ...child,
      agentId: agent.id,
      options: {
        model: (agent.id === chat.agentId ? null : agent.model) ?? chat.head?.model,
        working_folder: folder,
        mode: readOnly ? "plan" : "build",
      },
    });
  },

  cancel: cancelChild,
});
