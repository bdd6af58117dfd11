import { createInterface } from "node:readline";
import type { Command } from "commander";
import { toRoostError } from "../../contracts/errors.ts";
import { sessionRoutes } from "../../contracts/sessions.ts";
import { withServer } from "../connection.ts";
import type { Machine } from "../machine.ts";
import { shortId } from "../names.ts";
import type { Conversation, Ending } from "./conversation.ts";
import { replyMeant, showOptions, wayOn } from "./decisions.ts";
import { describeMessages } from "./describe.ts";
import { type ChatOptions, openConversation, surroundings, withChatOptions } from "./open.ts";
import { exitCodes, report } from "./result.ts";
import { dropIfEmpty, parseSlash, showStatus, slashNames } from "./slash.ts";
import { Terminal } from "./terminal.ts";

const examples = `
From a pipe, each line is a message or a command, and no line answers an approval.

Examples:
  roost chat -f .
  roost chat --agent reviewer --plan
  roost chat --continue`;

const farewells = ["/bye", "/exit", "/quit"];
const recapLength = 4;

function take(conversation: Conversation, line: string): Promise<Ending | undefined> {
  const text = line.replace(/^\/(?=\/[a-z]+(\s|$))/, "");
  return parseSlash(line)?.(conversation) ?? conversation.send(replyMeant(conversation.view, text));
}

/** What the options ask for, or what the chat is in the middle of. */
async function opening(
  conversation: Conversation,
  prompt: string,
  { build }: ChatOptions,
): Promise<Ending | undefined> {
  const { plan, mode, state } = conversation.view;
  if (build && plan && !prompt) return conversation.act("approvePlan");
  if (build && mode === "plan") await conversation.change({ mode: "build" });
  if (prompt) return conversation.send(prompt);
  return state === "idle" ? undefined : conversation.follow();
}

function suggestNext({ view, screen }: Conversation, ending: Ending | undefined): void {
  if (view.question) showOptions(screen, view);
  else if (view.plan) screen.say("/build carries out this plan. Or say what to change.", "dim");
  else if (ending === "waiting") screen.say(`${view.notice} /resume goes on.`, "yellow");
  else if (ending === "failed") screen.say("/resume tries again, also after /model.", "dim");
}

async function converse(
  conversation: Conversation,
  terminal: Terminal,
  prompt: string,
  options: ChatOptions,
): Promise<void> {
  const { screen, link } = conversation;
  const attempt = async (turn: Promise<Ending | undefined>): Promise<void> => {
    try {
      const ending = await turn;
      if (ending) report(conversation, ending, options);
      if (ending) suggestNext(conversation, ending);
    } catch (thrown) {
      screen.say(toRoostError(thrown).message, "red");
    }
  };
  await showStatus(conversation);
  screen.say("/help lists the commands. Ctrl-D leaves.", "dim");
  const recap = conversation.view.messages.filter(({ role, text }) => role !== "tool" && text).slice(-recapLength);
  if (recap[0]) screen.say(describeMessages(recap), "dim");
  if (conversation.view.plan && !prompt && !options.build) suggestNext(conversation, undefined);
  await attempt(opening(conversation, prompt, options));

  const message = { completions: await slashNames(conversation) };
  for (;;) {
    // A local model loads and reads the chat while the user types. What stands in its way, the turn will report.
    const typing = new AbortController();
    link
      .callOnce(sessionRoutes.prepare, { params: conversation.params, body: {}, signal: typing.signal })
      .catch(() => {});
    const line = (await terminal.read(conversation.view.mode === "plan" ? "plan> " : "> ", { message }))?.trim();
    if (line === undefined || farewells.includes(line)) {
      typing.abort();
      break;
    }
    if (line) await attempt(take(conversation, line));
  }
  if (conversation.view.messages[0])
    screen.say(`Go on with: roost chat --chat ${shortId(conversation.view.id)}`, "dim");
}

/** Stops at the first line that does not go through, since the later ones count on it. */
async function readScript(conversation: Conversation, prompt: string, options: ChatOptions): Promise<void> {
  const goesOn = (ending: Ending | undefined): boolean => {
    if (!ending) return true;
    report(conversation, ending, options);
    showOptions(conversation.screen, conversation.view);
    process.exitCode = exitCodes[ending];
    return ending === "done" || conversation.view.question !== null;
  };
  if (goesOn(await opening(conversation, prompt, options))) {
    for await (const typed of createInterface({ input: process.stdin })) {
      const line = typed.trim();
      if (farewells.includes(line) || (line && !goesOn(await take(conversation, line)))) break;
    }
  }
  const hint = wayOn(conversation.view);
  if (hint) conversation.screen.say(hint);
}

export function addChatCommand(program: Command, machine: Machine): void {
  withChatOptions(program.command("chat"))
    .description("chat with an agent; works with or without a running server")
    .argument("[prompt...]", "the first message")
    .addHelpText("after", examples)
    .action((words: string[], options: ChatOptions) =>
      withServer(machine, async () => {
        using terminal = process.stdin.isTTY ? Terminal.open() : undefined;
        const around = surroundings(machine, { ...options, input: false }, terminal);
        const conversation = await openConversation(options, around);
        const prompt = words.join(" ").trim();
        const began = options.continue || options.chat !== undefined ? conversation.view.id : undefined;
        try {
          await (terminal
            ? converse(conversation, terminal, prompt, options)
            : readScript(conversation, prompt, options));
        } finally {
          if (!terminal) process.stdin.destroy();
          if (conversation.view.id !== began) await dropIfEmpty(conversation).catch(() => {});
        }
      }),
    );
}
