/** A team's branches, which lie in the owner's repository. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { RoostError } from "../../contracts/errors.ts";
import type { Site } from "../../contracts/host/worktrees.ts";
import type { Environment } from "../commands/environment.ts";
import { Git } from "./git.ts";

export interface Repository {
  /** In the owner's checkout. */
  git: Git;
  /** The `.git` that all of its worktrees share. */
  store: string;
  env: Environment;
}

export async function openRepository(folder: string, env: Environment): Promise<Repository> {
  const git = await Git.in(folder, env);
  const paths = await git.line("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir");
  // Without its own `.git`, git would use that of a folder above it.
  if (!paths.startsWith(`${folder}\n`))
    throw new RoostError("conflict", `${folder} is no longer a repository. Put it back.`);
  return { git, env, store: paths.slice(folder.length + 1) };
}

export const refOf = (branch: string): string => `refs/heads/${branch}`;

const checkoutOf = (git: Git, branch: string): Promise<string> =>
  git.line("for-each-ref", "--format=%(worktreepath)", refOf(branch));

/** Roost's operations on a repository take turns, so a lock on a team's branch is one that a kill has left. */
const unlock = ({ store }: Repository, branch: string): Promise<void> =>
  rm(join(store, `${refOf(branch)}.lock`), { force: true });

/** Moving a branch that is checked out would make all of that checkout look changed. */
export async function moveBranch(repository: Repository, branch: string, to: string, from = ""): Promise<void> {
  if (to === from) return;
  const checkout = await checkoutOf(repository.git, branch);
  if (checkout) {
    throw new RoostError("conflict", `${branch} is checked out in ${checkout}. Switch to another branch there.`);
  }
  await unlock(repository, branch);
  await repository.git.run("update-ref", refOf(branch), to, from);
}

/** False if it is checked out, and stays. */
export async function deleteBranch(repository: Repository, branch: string): Promise<boolean> {
  if (await checkoutOf(repository.git, branch)) return false;
  await unlock(repository, branch);
  await repository.git.finish("update-ref", "-d", refOf(branch));
  return true;
}

export async function teamTip(repository: Repository, { branch, head }: Site): Promise<string> {
  const tip = await repository.git.commitOf(refOf(branch));
  if (!tip) await moveBranch(repository, branch, head);
  return tip ?? head;
}

export async function removeBranches(repository: Repository, { branch }: Site, discard: boolean): Promise<string[]> {
  const { git } = repository;
  const listed = await git.line("for-each-ref", "--format=%(refname:strip=2)", refOf(branch), refOf(`${branch}--*`));
  const kept: string[] = [];
  for (const name of listed.split("\n").filter(Boolean)) {
    const spare = discard || (await git.contains("HEAD", refOf(name)));
    if (!spare || !(await deleteBranch(repository, name))) kept.push(name);
  }
  return kept;
}

/** The merge is made apart, and the checkout only moves forward to it, which git refuses if a change would be lost. */
export async function bringHome({ git }: Repository, { branch, head }: Site, message: string): Promise<string> {
  const refuse = (why: string): RoostError =>
    new RoostError("conflict", `${why} Nothing was changed. To do it by hand: \`git merge ${branch}\``);
  const into = await git.line("branch", "--show-current");
  const tip = await git.commitOf("HEAD");
  if (!into || !tip) throw refuse("The repository is on no branch.");
  if (await git.contains(tip, head)) return into;
  if (git.hasFilters) throw refuse("The repository has filters of its own, which Roost does not run.");
  let merged = head;
  if (!(await git.contains(head, tip))) {
    const { tree, conflicts } = await git.mergeTrees(tip, head);
    if (conflicts) throw refuse(`It conflicts with ${into} in ${conflicts.slice(0, 10).join(", ")}.`);
    merged = await git.commitTree(tree, [tip, head], message);
  }
  const careful = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", "--quiet"];
  await git.finish("merge", ...careful, merged).catch((error: Error) => {
    throw refuse(`${error.message.replace(/\s+/g, " ").replace(/ Aborting$/, "")}`);
  });
  return into;
}
