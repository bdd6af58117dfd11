/** Approvals, changes and chats, in words. */
import type { Approval } from "../../contracts/approvals.ts";
import { unwrap } from "../../contracts/calls.ts";
import type { FileChange } from "../../contracts/files.ts";
import type { SessionMessage } from "../../contracts/sessions.ts";
import { oneLine, spelledOut } from "../output.ts";
import { gutter } from "./screen.ts";

const longestCall = 160;

function fieldsOf(given: unknown): Record<string, unknown> {
  return typeof given === "object" && given !== null ? { ...given } : {};
}

/** A tool and the argument that says most about the call. */
export function describeCall(tool: string, given: unknown): string {
  const fields = fieldsOf(given);
  const telling = ["command", "pattern", "glob", "path", "query", "name", "task", "goal", "message", "title", "file"]
    .map((name) => fields[name])
    .find((value) => typeof value === "string");
  return oneLine(`${tool} ${telling ?? ""}`, longestCall);
}

/** All of it and never a part, since this is what gets approved. */
export function describeApproval({ tool, arguments: given, needs, preview }: Approval): string[] {
  const quoted = (text: string): string[] =>
    spelledOut(text.replace(/\n$/, ""))
      .split("\n")
      .map((line) => gutter + line);
  const inPreview = preview ? ["content", "old_string", "new_string"] : [];
  const fields = Object.entries(fieldsOf(given)).filter(([name, value]) => value !== null && !inPreview.includes(name));
  return [
    `${oneLine(tool)} needs your approval`,
    ...fields.flatMap(([name, value]) =>
      quoted(`${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`),
    ),
    ...(preview ? quoted(preview) : []),
    ...needs.map(({ subject, reason }) => `  • ${spelledOut(`${subject} (${reason})`.replaceAll("\n", "\\n"))}`),
  ];
}

export function describeFile({ kind, path, added_lines: added, removed_lines: removed }: FileChange): string {
  return `${kind} ${oneLine(path)}${added || removed ? ` (+${added ?? 0} -${removed ?? 0})` : ""}`;
}

export function describeMessages(messages: SessionMessage[]): string {
  const calls = new Map<string, unknown>();
  const lines = messages.map((message) => {
    if (message.role === "tool") {
      const call = `• ${describeCall(message.tool, calls.get(message.call_id))}`;
      return message.outcome === "succeeded" ? call : `${call} (${message.outcome})`;
    }
    if (message.role === "assistant") {
      for (const part of message.parts) if (part.type === "tool_call") calls.set(part.id, unwrap(part).arguments);
      return message.text;
    }
    const files = (message.attachments ?? []).map(({ name }) => `\n[${oneLine(name)}]`).join("");
    return `${message.queued ? "(queued) " : ""}${(message.text + files).replace(/^/gm, "> ")}`;
  });
  return lines.filter(Boolean).join("\n");
}
