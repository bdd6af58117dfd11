/** The commands of `roost chat`. One that starts a turn gives its ending. */

import { describeSaved } from "../../client/memory-wording.ts";
import { agentRoutes } from "../../contracts/agents.ts";
import { coderRoutes, coderTrouble } from "../../contracts/coders.ts";
import { RoostError } from "../../contracts/errors.ts";
import { extensionRoutes, guideNamed, type NamedGuide } from "../../contracts/extensions.ts";
import { memoryRoutes } from "../../contracts/memory.ts";
import { projectRoutes } from "../../contracts/projects.ts";
import { byOrigin } from "../../contracts/recollection.ts";
import { sessionRoutes as routes, sessionOptions } from "../../contracts/sessions.ts";
import { listChanges, undoChanges } from "../changes.ts";
import { nameOf } from "../memory/entries.ts";
import { shortId } from "../names.ts";
import { columns, oneLine } from "../output.ts";
import type { Conversation, Ending } from "./conversation.ts";
import { describeMessages } from "./describe.ts";
import { fromHere } from "./open.ts";

interface Slash {
  takes?: string;
  does: string;
  run(conversation: Conversation, argument: string): Promise<Ending | undefined> | Promise<void>;
}

export async function showStatus({ view, link, screen }: Conversation): Promise<void> {
  const agent = await link.call(agentRoutes.show, { params: { id: view.agent_id } });
  const project = view.project_id ? await link.call(projectRoutes.show, { params: { id: view.project_id } }) : null;
  const folder = view.working_folder ?? project?.working_folder ?? agent.working_folder;
  const facts = [
    agent.name,
    view.backend && `answered by ${view.backend}`,
    view.model ?? agent.model ?? "the default model",
    project && `project ${project.name}`,
    agent.sandbox ? `in its sandbox${folder ? `, reading ${folder}` : ""}` : (folder ?? "no folder"),
    `approval ${view.approval}`,
    view.mode === "plan" && "plan mode",
    !view.memory && "memory off",
    view.context && `${view.context.tokens} of ${view.context.window} tokens`,
    `chat ${shortId(view.id)}`,
  ];
  screen.say(oneLine(facts.filter(Boolean).join(" · ")), "dim");
}

function setting(takes: string, does: string, change: (argument: string) => object): Slash {
  return {
    takes,
    does,
    async run(conversation, argument) {
      if (argument) await conversation.change(change(argument));
      await showStatus(conversation);
    },
  };
}

async function switchMode(
  conversation: Conversation,
  mode: "plan" | "build",
  job: string,
): Promise<Ending | undefined> {
  await conversation.change({ mode });
  if (job) return conversation.send(job);
  await showStatus(conversation);
  return undefined;
}

/** A chat that never got a message would only clutter the list. */
export async function dropIfEmpty({ link, params }: Conversation): Promise<void> {
  const { messages } = await link.callOnce(routes.show, { params });
  if (messages.length === 0) await link.callOnce(routes.remove, { params });
}

async function guidesOf({ link, view }: Conversation): Promise<NamedGuide[]> {
  return (await link.call(extensionRoutes.commands, { query: { agent_id: view.agent_id } })).data;
}

/** What Tab completes. */
export async function slashNames(conversation: Conversation): Promise<string[]> {
  const guides = (await guidesOf(conversation)).map(({ name }) => `/${name}`);
  return [...new Set([...Object.keys(slashCommands), "/bye", ...guides])];
}

const slashCommands: Record<string, Slash> = {
  "/plan": { takes: "[JOB]", does: "only read, and end in a plan", run: (one, job) => switchMode(one, "plan", job) },
  "/build": {
    takes: "[JOB]",
    does: "carry out the plan, or leave plan mode",
    run: (one, job) => (one.view.plan && !job ? one.act("approvePlan") : switchMode(one, "build", job)),
  },
  "/retry": { does: "answer the last message anew", run: (one) => one.act("retry") },
  "/resume": { does: "go on with a turn that paused or failed", run: (one) => one.act("resume") },
  "/changes": {
    does: "list what this chat changed",
    run: async ({ link, view, screen }) => screen.say((await listChanges(link, view.id, false)).text),
  },
  "/diff": {
    does: "the same, with diffs",
    run: async ({ link, view, screen }) => screen.say((await listChanges(link, view.id, true)).text),
  },
  "/undo": {
    takes: "[CHANGE]",
    does: "take back the last turn's changes to files, or one change",
    run: async ({ link, view, screen }, change) =>
      screen.say((await undoChanges(link, view.id, change || undefined)).text),
  },
  "/model": setting("MODEL", "change the model", (model) => ({ model })),
  "/coder": setting("ID|none", "hand the chat to an outside coding agent, or take it back", (id) => ({
    backend: id === "none" ? null : id,
  })),
  "/thread": {
    does: "give up the coding agent's thread, and start a new one",
    async run(one) {
      await one.link.callOnce(coderRoutes.newThread, { params: one.params });
      if (one.view.error?.param === coderTrouble.thread) return one.act("resume");
      one.screen.say("The next message starts a new thread, which is handed the conversation so far.");
      return undefined;
    },
  },
  "/folder": setting("PATH", "change the working folder", (path) => ({ working_folder: fromHere(path) })),
  "/approval": setting("ask|auto|full", "change what runs unasked", (approval) => ({ approval })),
  "/remember": {
    does: "save this chat to memory now",
    run: async ({ link, params, screen }) => screen.say(describeSaved(await link.call(memoryRoutes.save, { params }))),
  },
  "/memory": {
    takes: "[on|off]",
    does: "list the memories that this chat was given; off forgets all that came from it",
    async run(conversation, argument) {
      if (argument && argument !== "on" && argument !== "off")
        throw new RoostError("invalid_request", "/memory takes on, off or nothing.");
      if (argument) {
        await conversation.change({ memory: argument === "on" });
        return showStatus(conversation);
      }
      const given = conversation.view.messages.flatMap((one) =>
        one.role === "user" ? byOrigin(one.recalled).memories : [],
      );
      const lines = given.map((one) => `${oneLine(nameOf(one))}  ${oneLine(`${one.label}: ${one.text}`)}`);
      conversation.screen.say(lines.join("\n") || "This chat has been given no memories.");
    },
  },
  "/title": {
    takes: "TITLE",
    does: "rename this chat",
    async run(conversation, title) {
      if (title) await conversation.change({ title });
      conversation.screen.say(oneLine(conversation.view.title ?? "This chat has no title yet."), "dim");
    },
  },
  "/status": { does: "show the agent, model, folder and context", run: showStatus },
  "/history": {
    does: "print the chat so far",
    run: async ({ view, screen }) => screen.say(describeMessages(view.messages)),
  },
  "/new": {
    does: "start a new chat with the same settings",
    async run(conversation) {
      const { view, link } = conversation;
      const body = { ...sessionOptions.parse(view), title: null, agent_id: view.agent_id };
      if (view.messages[0]) conversation.view = await link.call(routes.create, { body });
      await showStatus(conversation);
    },
  },
  "/skills": {
    does: "list the skills, methods and commands that a message can begin with",
    async run(conversation) {
      const rows = (await guidesOf(conversation)).map(({ name, description }) => [
        `/${name}`,
        oneLine(description, 80),
      ]);
      conversation.screen.say(columns(rows) || "This agent has none.");
    },
  },
  "/help": {
    does: "list these",
    async run({ screen }) {
      const rows = Object.entries(slashCommands).map(([name, { takes = "", does }]) => [`${name} ${takes}`, does]);
      screen.say(columns([...rows, ["/bye", "leave; so does Ctrl-D"]]));
      screen.say("Ctrl-C cancels a turn. End a line with \\ to write another.");
    },
  },
};

/** Undefined for a message, which may well begin with a path. */
export function parseSlash(line: string): ((conversation: Conversation) => Promise<Ending | undefined>) | undefined {
  const [, name, argument = ""] = /^(\/[a-z]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (!name) return undefined;
  return async (conversation) => {
    const command = slashCommands[name];
    if (!command && guideNamed(await guidesOf(conversation), name)) return conversation.send(line);
    if (!command)
      throw new RoostError(
        "invalid_request",
        `There is no ${name}. /help lists the commands; /${name} sends it as text.`,
      );
    if (argument && !command.takes) throw new RoostError("invalid_request", `${name} takes nothing after it.`);
    await conversation.refresh();
    return (await command.run(conversation, argument)) ?? undefined;
  };
}
