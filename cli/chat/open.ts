/** The options that `ask` and `chat` share, and the chat that they come to. */
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { RoostError } from "../../contracts/errors.ts";
import {
  sessionRoutes as routes,
  type SessionOptions,
  type SessionView,
  sessionOptions,
} from "../../contracts/sessions.ts";
import type { Caller } from "../connection.ts";
import type { Machine } from "../machine.ts";
import { agentOption, findAgent, findChat, findProject } from "../names.ts";
import { orNone } from "../subcommands.ts";
import { Conversation, type Surroundings } from "./conversation.ts";
import { Link } from "./link.ts";
import { type Loudness, Screen } from "./screen.ts";
import { Terminal } from "./terminal.ts";

export interface Manner extends Loudness {
  /** False under `--no-input`. */
  input?: boolean;
  wait?: boolean;
}

export interface ChatOptions extends Manner {
  agent?: string;
  folder?: string;
  model?: string;
  coder?: string;
  project?: string;
  approval?: SessionOptions["approval"];
  plan?: boolean;
  build?: boolean;
  /** Absent unless `--memory` or `--no-memory` is given. */
  memory?: boolean;
  continue?: boolean;
  chat?: string;
}

export function withChatOptions(command: Command): Command {
  return command
    .option(...agentOption)
    .option("-f, --folder <path>", "the folder to work in, in place of the project's or the agent's")
    .option("-m, --model <model>", "a local model, or provider/model, in place of the agent's")
    .option("--coder <id>", 'an outside coding agent from `roost coders`, or "" for Roost\'s own loop')
    .option("-p, --project <project>", "a project's name or id")
    .addOption(
      new Option("--approval <level>", "what runs unasked; a new chat has auto").choices(
        sessionOptions.shape.approval.options,
      ),
    )
    .addOption(new Option("--plan", "only read, and end in a plan").conflicts("build"))
    .option("--build", "leave plan mode; with no prompt, carry out the plan that waits")
    .option("--memory", "turn memory on again, in a chat that has it off")
    .option("--no-memory", "recall nothing, and keep nothing of this chat in memory")
    .addOption(new Option("-c, --continue", "go on with the latest chat").conflicts("chat"))
    .option("--chat <chat>", "go on with this one: an id or a title from `roost chats`")
    .option("--wait", "without a terminal, wait for approvals to be answered elsewhere")
    .option("-q, --quiet", "print only the last answer, once it is whole")
    .option("--json", "print each turn's result as one line of JSON");
}

/** The server would take a relative path from its own folder. */
export const fromHere = (path: string): string => (/^~(\/|$)/.test(path) ? path : resolve(path));

/** `held` is a terminal that stays open throughout. Without it, one is opened only while there is something to ask. */
export function surroundings(machine: Machine, manner: Manner, held?: Terminal): Surroundings {
  const screen = new Screen(manner);
  return {
    screen,
    link: new Link(machine, () => screen.say("Roost is not answering. Waiting for it to come back.", "yellow")),
    wait: manner.wait ?? false,
    withTerminal(use) {
      if (held) return use(held);
      const terminal = manner.input === false ? undefined : Terminal.open();
      return terminal && use(terminal).finally(() => terminal[Symbol.dispose]());
    },
  };
}

export async function openConversation(options: ChatOptions, around: Surroundings): Promise<Conversation> {
  return new Conversation(await openChat(around.link, options), around);
}

async function openChat(client: Caller, options: ChatOptions): Promise<SessionView> {
  const agent_id = options.agent === undefined ? undefined : (await findAgent(client, options.agent)).id;
  const project_id = options.project === undefined ? undefined : (await findProject(client, options.project)).id;
  const body: Partial<SessionOptions> = {
    project_id,
    model: options.model,
    backend: orNone(options.coder),
    approval: options.approval,
    working_folder: options.folder && fromHere(options.folder),
    memory: options.memory,
    mode: options.plan ? "plan" : undefined,
  };
  if (!options.continue && options.chat === undefined)
    return client.call(routes.create, { body: { agent_id, ...body } });

  const view = await findChat(client, options.chat, { agent_id, project_id });
  if (agent_id && agent_id !== view.agent_id)
    throw new RoostError("conflict", "That chat is with another agent. Leave out --agent, or start a new chat.");
  const changed = Object.values(body).some((value) => value !== undefined);
  return changed ? client.call(routes.change, { params: { id: view.id }, body }) : view;
}
