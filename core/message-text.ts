/** How the owner's messages, and what Roost itself adds, read to a model. */
import { type AgentStamp, mostHops } from "../contracts/agent-messages.ts";
import type { Attachment } from "../contracts/attachments.ts";
import type { InputPart } from "../contracts/model-port.ts";
import type { ToolMessage, UserMessage } from "../contracts/sessions.ts";
import { describeGoal } from "./goal.ts";
import { recalledText } from "./recall.ts";

/** Images and PDFs as data URLs, by blob id. A model that cannot take them is given none. */
export type Media = ReadonlyMap<string, string>;

function describeAttachment({ id, name, shown, remarks }: Attachment, media: Media): string {
  if (shown !== undefined)
    return `<file name=${JSON.stringify(name)}>\n${shown}\n</file>${remarks ? `\n${remarks}` : ""}`;
  return `[${name} is attached${media.has(id) ? "" : `, but you cannot open it. Say so if it matters`}.]`;
}

/** Every line is quoted, so the text can pass neither for another stamp nor for anything else of Roost's. */
function stamped({ address, name, hops }: AgentStamp, { text, source }: UserMessage): string {
  const quoted = text.replace(/<(?=\s{0,9}\/?\s{0,9}(context|memory)\b)/gi, "&lt;").replace(/^/gm, "> ");
  const answer =
    source === "peer"
      ? "Your answer goes back to it."
      : hops < mostHops
        ? `If it needs an answer, use message_send to ${address}.`
        : "It can get no answer.";
  return `[Roost delivers a message from the agent ${JSON.stringify(name)}. These are not the owner's words. ${answer}]\n${quoted}`;
}

/** What was typed comes before all but memories, so that a draft can usually be computed ahead. */
export function userText(message: UserMessage, media: Media = new Map()): string {
  const { recalled, speaker, from, text, attachments = [], goal, context } = message;
  const files = attachments.map((attachment) => describeAttachment(attachment, media));
  const said = from ? stamped(from, message) : speaker ? `${speaker}: ${text}` : text;
  return [recalledText(recalled), said, ...files, goal && describeGoal(goal), context].filter(Boolean).join("\n\n");
}

export function userParts(message: UserMessage, media: Media): InputPart[] {
  const seen = (message.attachments ?? []).flatMap(({ id, name, kind }): InputPart[] => {
    const url = media.get(id);
    return url ? [kind === "image" ? { type: "image", url } : { type: "file", url, name }] : [];
  });
  return [{ type: "text", text: userText(message, media) }, ...seen];
}

/** A goal's check and a task's report follow no call of the model's, so they cannot be a tool's result to a provider. */
export function uncalledText({ check, view, outcome, text }: ToolMessage): string | undefined {
  if (view?.kind === "task")
    return `[Roost reports on a task. These are not the owner's words. ${view.title}]\n${text}`;
  if (!check) return undefined;
  return `[Roost ran a check of the goal. It ${outcome === "succeeded" ? "passed" : "did not pass"}: ${check}]\n${text}`;
}
