import { basename } from "node:path";
import type { Command } from "commander";
import { attachmentLimits, attachmentRoutes } from "../../contracts/attachments.ts";
import { RoostError } from "../../contracts/errors.ts";
import { withServer } from "../connection.ts";
import type { Machine } from "../machine.ts";
import { openFile } from "../open-file.ts";
import { readPrompt } from "../piped-text.ts";
import { gather } from "../subcommands.ts";
import type { Conversation, Ending } from "./conversation.ts";
import { replyMeant, showOptions, wayOn } from "./decisions.ts";
import { type ChatOptions, type Manner, openConversation, surroundings, withChatOptions } from "./open.ts";
import { exitCodes, lastAnswer, report } from "./result.ts";
import { dropIfEmpty } from "./slash.ts";

type AskOptions = ChatOptions & { attach?: string[] };

const examples = `
With --continue or --chat and no prompt, it follows the turn under way, or prints the last answer.
It exits with 4 if the agent waits for an approval or an answer that cannot be given here.

Examples:
  roost ask -f . "Why does the build fail?"
  roost ask --attach lease.pdf "What is the notice period?"
  git diff | roost ask -q "Write a commit message for this"
  roost ask -c "Now make it shorter"`;

/** Asks at the terminal for what a turn ended on. Undefined if that is left open. */
async function goOn(conversation: Conversation, { json, quiet }: Manner): Promise<Ending | undefined> {
  const { view, screen } = conversation;
  if (!view.question && !view.plan) return undefined;
  const reply = await conversation.withTerminal(async (terminal) => {
    if (json || quiet) screen.say(lastAnswer(view));
    showOptions(screen, view);
    return (await terminal.read(view.plan ? "Carry out this plan? y, n, or what to change: " : "Answer: "))?.trim();
  });
  if (reply === undefined && view.question && !process.stderr.isTTY) showOptions(screen, view);
  if (!reply || (view.plan && /^no?$/i.test(reply))) return undefined;
  return view.plan && /^y(es)?$/i.test(reply)
    ? conversation.act("approvePlan")
    : conversation.send(replyMeant(view, reply));
}

/** Sees a turn through to where this command can do no more, and sets the exit code. */
export async function seeThrough(conversation: Conversation, turn: Promise<Ending>, manner: Manner): Promise<void> {
  let ending = await turn;
  for (let next: Ending | undefined = ending; next; next = await goOn(conversation, manner)) ending = next;
  report(conversation, ending, manner);
  const hint = wayOn(conversation.view);
  if (hint && ending !== "cancelled") conversation.screen.say(hint);
  process.exitCode = exitCodes[ending];
}

async function upload({ link, params }: Conversation, paths: string[]): Promise<string[]> {
  const ids: string[] = [];
  for (const path of paths) {
    const file = { params, query: { name: basename(path) }, bytes: await openFile(path) };
    ids.push((await link.callOnce(attachmentRoutes.upload, file)).id);
  }
  return ids;
}

async function begin(conversation: Conversation, prompt: string, { build, attach = [] }: AskOptions): Promise<Ending> {
  const { view, screen } = conversation;
  if (build && !prompt) return conversation.act("approvePlan");
  if (build && view.mode === "plan") await conversation.change({ mode: "build" });
  if (prompt) return conversation.send(prompt, await upload(conversation, attach));
  if (view.state === "idle" || view.question) screen.answer(lastAnswer(view));
  return conversation.follow();
}

export function addAskCommand(program: Command, machine: Machine): void {
  withChatOptions(program.command("ask"))
    .description("give an agent one job, and print its answer; works with or without a running server")
    .argument("[prompt...]", "the job; piped text follows it, or goes where a - stands")
    .option("--attach <file>", "a document, a picture or a text file to send with the prompt; repeatable", gather)
    .option("--no-input", "never ask at the terminal")
    .addHelpText("after", examples)
    .action(async (words: string[], options: AskOptions) => {
      const continues = options.continue || options.chat !== undefined;
      const prompt = await readPrompt(words, !continues);
      if (!prompt && (!continues || options.attach))
        throw new RoostError("invalid_request", "The prompt is empty. Give one, or start a chat with `roost chat`.");
      if (options.attach?.[attachmentLimits.perMessage])
        throw new RoostError(
          "invalid_request",
          `A message takes ${attachmentLimits.perMessage} files. Use --folder for more.`,
        );
      await withServer(machine, async () => {
        const conversation = await openConversation(options, surroundings(machine, options));
        await seeThrough(conversation, begin(conversation, prompt, options), options).catch(async (error: unknown) => {
          if (!continues) await dropIfEmpty(conversation).catch(() => {});
          throw error;
        });
      });
    });
}
