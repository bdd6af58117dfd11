/** What the model is told about its folder at the start of a turn. */
import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { Undo } from "../../contracts/files.ts";
import type { Platform } from "../../platform/index.ts";
import { describeReading } from "./reading.ts";

// About 2,000 tokens, a quarter of the smallest window.
const maxInstructionCharacters = 8000;
const maxListingCharacters = 300;
const maxUndos = 5;
const maxPaths = 10;

export const method = `The user's files are in your working folder, and you have tools for them. Do the job yourself, step by step, by calling tools.
Never guess what a file says: read it or search for it first. Read a file before you change it, and change only what was asked.
If a call fails, try another way. When the job is done, say the result.`;

export async function requireFolder({ host }: Platform, path: string): Promise<string> {
  return host.files.resolveFolder({ path }).catch((error: unknown) => {
    if (toRoostError(error).code !== "invalid_request") throw error;
    const way = "If it has moved, point the chat or its agent at the new place, then try again";
    throw new RoostError("conflict", `The working folder ${path} is missing. ${way}.`, { param: "working_folder" });
  });
}

/** The top of the folder, and all of it if that is as short. Its own path is left out, as small models misuse it. */
export async function listingNote({ host }: Platform, folder: string): Promise<string | undefined> {
  const request = { folder, path: ".", max_characters: maxListingCharacters };
  const top = await host.files.read(request).catch(() => undefined);
  if (top?.kind !== "folder") return undefined;
  const left = top.total_entries - top.entries.length;
  const goesDeeper = left === 0 && top.entries.some((name) => name.endsWith("/"));
  const all = goesDeeper ? await host.files.search({ ...request, literal: false }).catch(() => undefined) : undefined;
  const paths = all?.stopped === null ? all.lines : [];
  // Git's folder, or a worktree's file for it, comes first, and is no place to work in.
  const shown = top.entries.filter((name) => name !== ".git" && name !== ".git/");
  const names = shown.flatMap((name) => {
    const inside = paths.filter((path) => name.endsWith("/") && path.startsWith(name));
    return inside[0] ? inside : name;
  });
  const kind = shown.length < top.entries.length ? ", a git repository" : "";
  return `Paths in the working folder${kind}: ${JSON.stringify(names)}${left ? ` and ${left} more` : ""}`;
}

export async function instructionsNote({ host }: Platform, folder: string): Promise<string | undefined> {
  const found = await host.files.instructions({ folder, max_characters: maxInstructionCharacters });
  if (found?.reading.kind !== "text" || !found.reading.text.trim()) return undefined;
  return `Instructions from ${found.name} in the working folder:\n${describeReading(found.reading).trim()}`;
}

function describeUndo({ at, restored, total_restored: total }: Undo): string {
  const verbs = { created: "is back", changed: "is as before", deleted: "is gone" };
  const paths = restored.slice(0, maxPaths).map(({ path, kind }) => `${path} ${verbs[kind]}`);
  return `- ${at}: ${paths.join(", ")}${total > maxPaths ? ` and ${total - maxPaths} more` : ""}`;
}

export async function undoneNote({ host }: Platform, chat: string): Promise<string | undefined> {
  const undos = (await host.changes.undos({ chat })).filter(({ total_restored }) => total_restored > 0);
  if (undos.length === 0) return undefined;
  const head = "The user undid some of your changes. Read these files again before you rely on them.";
  return [head, ...undos.slice(-maxUndos).map(describeUndo)].join("\n");
}
