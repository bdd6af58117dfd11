/** What is read of a repository for a team. None of it changes anything. */
import { invalidField, RoostError } from "../../contracts/errors.ts";
import type { Evidence } from "../../contracts/teams.ts";
import type { Git } from "./git.ts";

const mostFiles = { changed: 100, outlined: 150 };
const longestReadme = 1500;
const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];

export async function inspect(
  git: Git,
  folder: string,
  base: string,
): Promise<{ commit: string; uncommitted: boolean }> {
  const [major = 0, minor = 0] = (await git.line("version")).match(/\d+/g)?.map(Number) ?? [];
  // For `merge-tree --write-tree`.
  if (major === 2 && minor < 38) throw new RoostError("conflict", "A team needs git 2.38 or later. Update git.");
  const top = await git.line("rev-parse", "--show-toplevel").catch(() => undefined);
  if (top !== folder) {
    const why = top ? `is inside a repository. Give its top, ${top}` : "is no git repository. `git init` makes one";
    throw invalidField("working_folder", `${folder} ${why}.`);
  }
  const commit = await git.commitOf(base);
  if (!commit && base === "HEAD") throw invalidField("working_folder", `${folder} has no commit yet. Make one first.`);
  if (!commit) throw invalidField("base", `The repository has no branch, tag or commit "${base}".`);
  return { commit, uncommitted: (await git.run("status", "--porcelain", "--ignore-submodules")) !== "" };
}

export async function outline(git: Git, commit: string): Promise<string> {
  const paths = (await git.run("ls-tree", "-r", "--name-only", "-z", commit)).split("\0").filter(Boolean);
  const depthOf = (path: string): number => path.split("/").length;
  const shown = paths.toSorted((a, b) => depthOf(a) - depthOf(b)).slice(0, mostFiles.outlined);
  const more = paths.length > shown.length ? `, and ${paths.length - shown.length} more` : "";
  const readme = paths.find((path) => /^readme(\.\w+)?$/i.test(path));
  const start = readme && (await git.run("cat-file", "blob", `${commit}:${readme}`)).slice(0, longestReadme);
  const files = `The repository's files: ${shown.sort().join(", ") || "none"}${more}.`;
  return start ? `${files}\n\n${readme} begins:\n${start.toWellFormed()}` : files;
}

export async function diff(
  git: Git,
  from: string,
  to: string,
  most: number,
): Promise<{ diff: string; whole: boolean }> {
  const all = await git.run("diff", ...plain, from, to, "--");
  return { diff: all.slice(0, most).toWellFormed(), whole: all.length <= most };
}

export async function changedFiles(git: Git, from: string, to: string): Promise<Evidence["files"]> {
  const listed = await git.run("diff", ...plain, "--numstat", "--no-renames", "-z", from, to, "--");
  return [...listed.matchAll(/(\S+)\t(\S+)\t([^\0]*)\0/g)]
    .slice(0, mostFiles.changed)
    .map(([, added, removed, path = ""]) => ({ path, added: Number(added) || 0, removed: Number(removed) || 0 }));
}

export async function withMarkers(git: Git, commit: string, paths: string[]): Promise<string[]> {
  if (!paths[0]) return [];
  const named = paths.map((path) => `:(literal)${path}`);
  const { output } = await git.ask("grep", "--no-color", "-lzE", "^(<{7}|>{7}) ", commit, "--", ...named);
  return output.split("\0").flatMap((found) => found.slice(commit.length + 1) || []);
}
