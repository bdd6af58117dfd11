import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { RoostError } from "../../../contracts/errors.ts";
import { type Environment, trustedProgram } from "../environment.ts";
import type { Place } from "../place.ts";

export interface Repository {
  top: string;
  /** Its `.git`. */
  store: string;
  objects: string;
  hooks: string;
  index: string;
}

export type GitSettings = [key: string, value: string][];

const mostBytes = 64 * 2 ** 20;

/** Settings given this way outrank every file. */
export function withGitSettings(env: Environment, settings: GitSettings): Environment {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** Runs a git command that only reads. It reaches no network, even for an object that a partial clone lacks. */
export async function git(place: Place, directory: string, args: string[]): Promise<string> {
  const program = await trustedProgram("git", place.env, place.folder);
  const env = { ...place.env, LC_ALL: "C", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
  const options = { cwd: directory, env, maxBuffer: mostBytes, timeout: 60_000, killSignal: "SIGKILL" } as const;
  return new Promise((answer, fail) => {
    execFile(program, ["-c", "core.fsmonitor=", ...args], options, (error, output, complaint) => {
      if (!error) return answer(output);
      const tooMuch = error.killed || error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER";
      const why = tooMuch ? "It passed 60 seconds or 64 MB. Name a path, to ask for less." : complaint.trim();
      fail(new RoostError("invalid_request", `git failed: ${why || error.message}`));
    }).stdin?.end();
  });
}

/** The repository that git would use in `directory`, if there is one. */
export async function findRepository(place: Place, directory: string): Promise<Repository | undefined> {
  const paths = ["objects", "hooks", "index"].flatMap((name) => ["--git-path", name]);
  try {
    const output = await git(place, directory, ["rev-parse", "--show-toplevel", "--absolute-git-dir", ...paths]);
    const lines = output.slice(0, -1).split("\n");
    if (lines.length !== 5)
      throw new RoostError("invalid_request", "The repository's path has a line break. Rename it.");
    const [top = "", store = "", objects = "", hooks = "", index = ""] = lines.map((line) => resolve(directory, line));
    return { top, store, objects, hooks, index };
  } catch (error) {
    if (error instanceof RoostError && error.message.startsWith("git failed: fatal: not a git repository"))
      return undefined;
    throw error;
  }
}

export const settingsListing = ["config", "--list", "--includes", "--show-scope", "--name-only", "-z"];

/** The keys in that listing that the repository sets itself or includes, as against the owner's and the system's. */
export function ownKeysIn(listing: string): string[] {
  const fields = listing.split("\0");
  return fields.filter((_, index) => index % 2 === 1 && /^(local|worktree)$/.test(fields[index - 1] ?? ""));
}

export async function ownSettings(place: Place, { top }: Repository): Promise<string[]> {
  return ownKeysIn(await git(place, top, settingsListing));
}
