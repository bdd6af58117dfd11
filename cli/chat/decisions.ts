/** What a chat asks of the person at the terminal. */
import { type AskingChat, alwaysReach } from "../../client/run-wording.ts";
import type { Approval, ApprovalAnswer } from "../../contracts/approvals.ts";
import { reviewNotice } from "../../contracts/privacy.ts";
import type { SessionView } from "../../contracts/sessions.ts";
import { heldNotice, teamHeldNotice } from "../../contracts/tasks.ts";
import { shortId } from "../names.ts";
import { oneLine } from "../output.ts";
import { describeApproval } from "./describe.ts";
import { gutter, type Screen } from "./screen.ts";
import type { Terminal } from "./terminal.ts";

export function showApproval(screen: Screen, approval: Approval, chatId: string): void {
  const [heading, ...lines] = describeApproval(approval);
  screen.say(approval.session_id === chatId ? `${heading}` : `A subagent's ${heading}`, ["bold", "yellow"]);
  for (const line of lines) {
    if (line.startsWith(gutter)) screen.quote(line.slice(gutter.length));
    else screen.say(line);
  }
}

/** Undefined if the person breaks off. An empty line decides nothing. */
export async function askApproval(
  terminal: Terminal,
  approval: Approval,
  chat: AskingChat,
  signal: AbortSignal,
): Promise<ApprovalAnswer | undefined> {
  const { may_always } = approval;
  const always = may_always ? `a = always in ${alwaysReach(approval, chat)}, agent = always for this agent, ` : "";
  for (let prompt = `Allow it? y = once, ${always}n [reason] = deny: `; ; ) {
    const line = (await terminal.read(prompt, { signal }))?.trim();
    if (line === undefined) return undefined;
    if (/^(y|yes|allow)$/i.test(line)) return { decision: "allow", scope: "chat" };
    if (may_always && /^(a|always)$/i.test(line)) return { decision: "always", scope: "chat" };
    if (may_always && /^agent$/i.test(line)) return { decision: "always", scope: "agent" };
    const denial = /^(?:n|no|deny)(?:[\s,.:]+(.*))?$/is.exec(line);
    if (denial) return { decision: "deny", scope: "chat", reason: denial[1]?.slice(0, 2000) || undefined };
    prompt = `Type y${may_always ? ", a, agent" : ""} or n: `;
  }
}

export function showOptions(screen: Screen, { question }: SessionView): void {
  for (const [index, option] of question?.options.entries() ?? []) screen.say(`  ${index + 1}. ${oneLine(option)}`);
}

/** A number stands for the option that was shown with it, unless it is itself one of the options. */
export function replyMeant({ question }: SessionView, typed: string): string {
  const options = question?.options ?? [];
  return /^\d+$/.test(typed) && !options.includes(typed) ? (options[Number(typed) - 1] ?? typed) : typed;
}

/** How to give a chat what it waits for, from outside this command. */
export function wayOn({ id, approvals: [approval], question, plan, state, notice }: SessionView): string | undefined {
  const chat = shortId(id);
  if (approval) {
    const asked = shortId(approval.id);
    return `Answer in the web app, or with one of:\n  roost approvals allow ${asked} --follow\n  roost approvals deny ${asked} --follow`;
  }
  if (question) return `Answer with: roost ask --chat ${chat} "YOUR ANSWER"`;
  if (notice === reviewNotice) return `${notice}\nAnswer in the web app, or with: roost privacy review ${chat}`;
  if (notice === teamHeldNotice) return `${notice}\nFind it with: roost teams`;
  if (notice === heldNotice) return `${notice}\nFind it with: roost tasks`;
  if (state === "waiting") return `${oneLine(notice ?? "It is paused.")}\nGo on with: roost chats resume ${chat}`;
  return plan ? `Carry out this plan with: roost ask --chat ${chat} --build` : undefined;
}
