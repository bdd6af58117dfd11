import { mkdir, readFile, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { RoostError } from "../../contracts/errors.ts";
import type { Named } from "../../contracts/host/worktrees.ts";
import { errorCode, namesIn, statsOf } from "../files/disk.ts";
import { removeHostile } from "../files/remove-hostile.ts";
import { deleteBranch, moveBranch, type Repository, refOf, teamTip } from "./branches.ts";
import { Git } from "./git.ts";

/** Among git's records of a worktree. It is written last and removed first, so one without it holds no work. */
const readyMark = "roost-ready";
/** Names the tree and the commit that the worktree is being changed to. */
const layingMark = "roost-laying";

const exists = async (path: string): Promise<boolean> => Boolean(await statsOf(path));

/** A fresh worktree in its place would lack the work that is not committed, and its worker would not be in it. */
async function refuseIfElsewhere(records: string, expected: string): Promise<void> {
  const link = (await readFile(join(records, "gitdir"), "utf8").catch(() => "")).trim();
  const folder = link && dirname(resolve(records, link));
  if (!folder || !(await exists(folder))) return;
  const way = "Set ROOST_WORKTREES_DIR to what it was, or undo the `git worktree move`";
  throw new RoostError("conflict", `A worktree is at ${folder}, and Roost looks for it at ${expected}. ${way}.`);
}

/** One worktree of a team. Its HEAD is detached, and a branch follows each commit that Roost makes in it. */
export class TeamWorktree {
  readonly folder: string;
  readonly #repository: Repository;
  readonly #named: Named;
  readonly #branch: string;
  /** git names its records of a worktree after the folder. */
  readonly #records: string;

  constructor(repository: Repository, root: string, named: Named) {
    this.#repository = repository;
    this.#named = named;
    this.#branch = `${named.branch}--${named.name}`;
    this.folder = join(root, basename(this.#branch));
    this.#records = join(repository.store, "worktrees", basename(this.#branch));
  }

  /** Half of a worktree can make git fail in every other, so all of the team's are looked at. */
  async sweep(): Promise<void> {
    const all = dirname(this.#records);
    const names = await namesIn(all);
    for (const name of names.filter((one) => one.startsWith(`${basename(this.#named.branch)}--`))) {
      const folder = join(dirname(this.folder), name);
      if (await exists(join(all, name, readyMark))) {
        if (await exists(folder)) continue;
        await refuseIfElsewhere(join(all, name), folder);
      }
      await removeHostile(folder);
      await rm(join(all, name), { recursive: true, force: true });
    }
  }

  /** Makes it if it is missing, and finishes what a kill has cut short. */
  async open(): Promise<Git> {
    const { git, env } = this.#repository;
    const isNew = !(await exists(this.#records));
    if (isNew) {
      await this.#makeRoom();
      const start = (await git.commitOf(refOf(this.#branch))) ?? (await teamTip(this.#repository, this.#named));
      await git.run("worktree", "add", "--quiet", "--detach", "--no-checkout", this.folder, start);
    }
    for (const lock of ["index.lock", "HEAD.lock"]) await rm(join(this.#records, lock), { force: true });
    // The folder's own `.git` is its worker's to change, so it is not asked where the repository is.
    const own = await Git.in(this.folder, { ...env, GIT_DIR: this.#records, GIT_WORK_TREE: this.folder });
    if (isNew) {
      await own.run("read-tree", "--reset", "-u", "HEAD");
      await writeFile(join(this.#records, readyMark), "", { flush: true });
    }
    await this.#finishLaying(own);
    return own;
  }

  /** Makes its files those of `tree`, on top of `commit`. What git ignores stays, such as installed packages. */
  async lay(own: Git, tree: string, commit: string): Promise<void> {
    await writeFile(join(this.#records, layingMark), `${tree} ${commit}\n`, { flush: true });
    await this.#finishLaying(own);
  }

  /** Commits all that is in it, unless that is committed. No commit that its branch had is ever left behind. */
  async commit(own: Git, message: string): Promise<string> {
    await own.run("add", "--all");
    const tree = await own.line("write-tree");
    const [head = "", heads] = (await own.line("rev-parse", "HEAD", "HEAD^{tree}")).split("\n");
    const earlier = await own.commitOf(refOf(this.#branch));
    const parents = earlier && earlier !== head && !(await own.contains(head, earlier)) ? [head, earlier] : [head];
    const commit = !parents[1] && tree === heads ? head : await own.commitTree(tree, parents, message);
    if (commit !== head) await own.run("update-ref", "--no-deref", "HEAD", commit);
    // Its worker may have left a merge of its own unfinished.
    if (await exists(join(this.#records, "MERGE_HEAD"))) await own.run("merge", "--quit");
    await moveBranch(this.#repository, this.#branch, commit, earlier);
    return commit;
  }

  /** Resolves with the branch that keeps what was not merged, if there was any. */
  async close(message: string): Promise<string | null> {
    if (!this.#named.name.startsWith("_") && (await exists(this.#records))) {
      const own = await this.open();
      await this.commit(own, message);
      await this.#refuseInnerRepositories(own);
    }
    await rm(join(this.#records, readyMark), { force: true });
    await this.sweep();
    await rmdir(dirname(this.folder)).catch(() => {});
    const { git } = this.#repository;
    const work = await git.commitOf(refOf(this.#branch));
    if (!work) return null;
    const merged = await git.contains(await teamTip(this.#repository, this.#named), work);
    return merged && (await deleteBranch(this.#repository, this.#branch)) ? null : this.#branch;
  }

  async #makeRoom(): Promise<void> {
    const root = dirname(this.folder);
    await mkdir(root, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      const way = "Set ROOST_WORKTREES_DIR to a folder that you may write to";
      throw new RoostError("conflict", `${root} cannot be made (${errorCode(error)}). ${way}.`);
    });
    // git writes its records first, so this is no leftover of Roost's.
    if (await exists(this.folder)) {
      throw new RoostError("conflict", `The repository no longer knows ${this.folder}. Move that folder away.`);
    }
  }

  async #finishLaying(own: Git): Promise<void> {
    const mark = join(this.#records, layingMark);
    const [, tree, commit] = /^(\w+) (\w+)\n$/.exec(await readFile(mark, "utf8").catch(() => "")) ?? [];
    if (!tree || !commit) return;
    await own.run("read-tree", "--reset", "-u", tree);
    await own.run("update-ref", "--no-deref", "HEAD", commit);
    await rm(mark);
  }

  /** A commit holds only the name of such a repository's commit, and none of its files. */
  async #refuseInnerRepositories(own: Git): Promise<void> {
    for (const [, path = ""] of (await own.run("ls-files", "--stage", "-z")).matchAll(
      /(?:^|\0)160000 .*?\t([^\0]*)/g,
    )) {
      if (await exists(join(this.folder, path, ".git"))) {
        throw new RoostError(
          "conflict",
          `${join(this.folder, path)} is a repository of its own, which no branch keeps.`,
        );
      }
    }
  }
}
