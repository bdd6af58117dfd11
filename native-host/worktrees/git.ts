import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { RoostError } from "../../contracts/errors.ts";
import { type Environment, trustedProgram } from "../commands/environment.ts";
import { type GitSettings, ownKeysIn, settingsListing, withGitSettings } from "../commands/git/repository.ts";
import { spawnTethered } from "../processes/tether.ts";

const patienceMs = 10 * 60_000;
const mostBytes = 16 * 2 ** 20;

const quiet: GitSettings = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", ""],
  ["core.quotePath", "false"],
  ["core.fsync", "committed,reference"],
  ["commit.gpgSign", "false"],
  ["submodule.recurse", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];

const fixed = {
  ...{ LC_ALL: "C", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_LFS_SKIP_SMUDGE: "1" },
  ...{ GIT_AUTHOR_NAME: "Roost", GIT_AUTHOR_EMAIL: "roost@localhost" },
  ...{ GIT_COMMITTER_NAME: "Roost", GIT_COMMITTER_EMAIL: "roost@localhost" },
};

interface Answer {
  code: number;
  output: string;
}

/** The start of what a stream gives. The rest is read and dropped. */
async function startOf(stream: Readable | null): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream ?? []) {
    if (bytes < mostBytes) chunks.push(chunk);
    bytes += chunk.length;
  }
  return Buffer.concat(chunks).toString();
}

/** git in one folder. It reaches no network, and runs no hook and no program that the repository's settings name. */
export class Git {
  readonly #program: string;
  readonly #folder: string;
  #env: Environment;
  /** The repository has filters of its own, which are turned off. */
  hasFilters = false;

  private constructor(program: string, folder: string, env: Environment) {
    this.#program = program;
    this.#folder = folder;
    this.#env = withGitSettings({ ...env, ...fixed }, quiet);
  }

  static async in(folder: string, env: Environment): Promise<Git> {
    const git = new Git(await trustedProgram("git", env, folder), folder, env);
    const own = ownKeysIn(await git.run(...settingsListing));
    const filters = own.filter((key) => key.startsWith("filter."));
    const drivers = own.filter((key) => /^merge\..*\.driver$/.test(key));
    git.hasFilters = filters.length > 0;
    git.#env = withGitSettings(git.#env, [
      ...filters.map((key): [string, string] => [key, ""]),
      ...drivers.map((key): [string, string] => [key, "git merge-file %A %O %B"]),
    ]);
    return git;
  }

  async run(...args: string[]): Promise<string> {
    return (await this.#spawn(args, 0, true)).output;
  }

  async line(...args: string[]): Promise<string> {
    return (await this.run(...args)).replace(/\n$/, "");
  }

  /** For a command whose exit code 1 is an answer. */
  ask(...args: string[]): Promise<Answer> {
    return this.#spawn(args, 1, true);
  }

  /** For a short command that locks something of the owner's. It outlives a kill of Roost, and so leaves no lock. */
  async finish(...args: string[]): Promise<void> {
    await this.#spawn(args, 0, false);
  }

  async commitOf(revision: string): Promise<string | undefined> {
    const { output } = await this.ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
    return /^[\da-f]+(?=\n$)/.exec(output)?.[0];
  }

  async contains(tip: string, commit: string): Promise<boolean> {
    return (await this.ask("merge-base", "--is-ancestor", commit, tip)).code === 0;
  }

  commitTree(tree: string, parents: string[], message: string): Promise<string> {
    return this.line("commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent]), "-m", message);
  }

  /** Touches no index and no file, so no merge is ever in progress. With conflicts, the tree has their markers. */
  async mergeTrees(ours: string, theirs: string): Promise<{ tree: string; conflicts: string[] | null }> {
    const options = ["--write-tree", "--name-only", "--no-messages", "-z"];
    const { code, output } = await this.ask("merge-tree", ...options, ours, theirs);
    const [tree = "", ...paths] = output.split("\0");
    return { tree, conflicts: code === 0 ? null : paths.filter(Boolean) };
  }

  async #spawn(args: string[], highestCode: number, tethered: boolean): Promise<Answer> {
    const stdio: ("ignore" | "pipe")[] = ["ignore", "pipe", "pipe"];
    const options = { cwd: this.#folder, env: this.#env, stdio, timeout: patienceMs };
    const child = tethered
      ? spawnTethered(this.#program, args, options)
      : spawn(this.#program, args, { ...options, detached: true });
    const [[code], output, complaint] = await Promise.all([
      once(child, "exit"),
      startOf(child.stdout),
      startOf(child.stderr),
    ]);
    if (code !== null && code <= highestCode) return { code, output };
    throw new RoostError("conflict", `git ${args[0]} failed: ${complaint.trim().slice(0, 1000) || "it was ended"}`);
  }
}
