/** Memory in words, the same in the web app and in a terminal. */
import { ownerAudience } from "../contracts/audience.ts";
import type {
  Consolidation,
  Distillation,
  MemoryEntry,
  MemoryKind,
  MemoryOverview,
  MemorySource,
  Saved,
} from "../contracts/memory.ts";
import { plural } from "../contracts/plural.ts";

export const kindNames: Record<MemoryKind, string> = { fact: "fact", episode: "summary", message: "message" };

export const memories = (count: number): string => plural(count, "memory", "memories");

export const speakerOf = ({ speaker }: MemoryEntry): string | null => (speaker === ownerAudience ? "you" : speaker);

export function audienceName(audience: string): string {
  return audience === ownerAudience ? "you" : audience.replace(/^person:/, "").replace(/^group:/, "the group ");
}

function describeDistillation({ status, reason, facts, superseded, dropped }: Distillation): string {
  if (status === "skipped") return `No facts were noted. ${reason ?? ""}`.trim();
  if (status === "failed") return `Noting its facts failed. ${reason ?? ""}`.trim();
  if (status === "waiting")
    return reason ? `Noting its facts failed, and will be tried again. ${reason}` : "Its facts are still being noted.";
  const replaced = superseded > 0 ? `, in place of ${plural(superseded, "older one")}` : "";
  const unsupported = dropped > 0 ? ` Dropped ${plural(dropped, "fact")} that the messages do not support.` : "";
  return `Noted ${plural(facts, "new fact")}${replaced}.${unsupported}`;
}

/** Whether a model was asked for the facts and gave none that could be read. */
export const hasFailed = ({ status, reason }: Distillation): boolean =>
  status === "failed" || (status === "waiting" && reason !== null);

export function describeSaved({ messages, distillation }: Saved): string {
  return `Memory has ${plural(messages, "message")} of it. ${describeDistillation(distillation)}`;
}

export const changedAnything = ({ merged, promoted, evicted, pruned }: Consolidation): boolean =>
  merged + promoted + evicted + pruned > 0;

export function describeConsolidation({ merged, promoted, evicted, pruned }: Consolidation): string {
  const sentences = [
    merged > 0 && `Merged ${plural(merged, "duplicate")}.`,
    promoted > 0 && `Promoted ${plural(promoted, "fact")} to identity.`,
    evicted > 0 && `Set aside ${plural(evicted, "faded fact")}.`,
    pruned > 0 && `Set aside ${plural(pruned, "old message or summary", "old messages and summaries")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || "Nothing needed tidying.";
}

export function describeSearch({ mode, notice, model, waiting }: MemoryOverview["search"]): string {
  const progress = waiting > 0 && `${waiting.toLocaleString()} to go.`;
  return [mode === "hybrid" && `Searching by words and by meaning, with ${model}.`, notice, progress]
    .filter(Boolean)
    .join(" ");
}

export function describeImport({ added, present }: { added: number; present: number }): string {
  return `Imported ${memories(added)}.${present > 0 ? ` Skipped ${present.toLocaleString()} already here.` : ""}`;
}

/** A chat is stored under its id, which tells a person nothing. */
export function conversationName({ name, session_id }: Pick<MemorySource, "name" | "session_id">): string {
  if (session_id) return "a chat";
  return /^session_[\da-f]{32}$/.test(name) ? "an imported chat" : `“${name}”`;
}
