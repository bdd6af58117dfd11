/** Approvals, changes and chats, in words. */
import type { Approval } from "../../contracts/approvals.ts";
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
  const telling = ["command", "pattern", "glob", "path", "query", "name", "task", "goal", "message", "title"]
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

export function describeMessage(message: SessionMessage): string {
  if (message.role === "tool") return `• ${oneLine(message.tool)}: ${message.outcome}`;
  if (message.role === "assistant") return message.text;
  return `${message.queued ? "(queued) " : ""}${message.text.replace(/^/gm, "> ")}`;
}
