import { RoostError } from "../../contracts/errors.ts";
import type { Host } from "../../contracts/host/index.ts";
import type { Named } from "../../contracts/host/worktrees.ts";
import { Turns } from "../changes/turns.ts";
import { commandEnvironment, type Environment } from "../commands/environment.ts";
import { Confinement, contains, resolveLinks } from "../files/confinement.ts";
import { expandPath } from "../home/layout.ts";
import { bringHome, moveBranch, openRepository, type Repository, removeBranches, teamTip } from "./branches.ts";
import { Git } from "./git.ts";
import { changedFiles, diff, inspect, outline, withMarkers } from "./reads.ts";
import { TeamWorktree } from "./worktree.ts";

export function openWorktrees(home: string, owners: Environment): Host["worktrees"] {
  const env = commandEnvironment(owners);
  const confinement = new Confinement(home);
  const turns = new Turns();
  const gitIn = async (folder: string): Promise<Git> => Git.in(await confinement.folder(folder), env);

  /** Beside the home, since tools refuse what is in it, and out of the repository, where the owner's tools would look. */
  async function root(): Promise<string> {
    const folder = await resolveLinks(expandPath(owners.ROOST_WORKTREES_DIR || `${home}-worktrees`));
    if (!contains(await confinement.home(), folder)) return folder;
    throw new RoostError("conflict", "ROOST_WORKTREES_DIR is in Roost's home, where no tool works. Choose another.");
  }

  /** One change at a time, since teams share the worktrees' folder and may share a repository. */
  const changing = <Result>(folder: string, work: (repository: Repository) => Promise<Result>): Promise<Result> =>
    turns.take("", async () => work(await openRepository(await confinement.folder(folder), env)));

  const inWorktree = <Result>(
    named: Named,
    work: (worktree: TeamWorktree, repository: Repository) => Promise<Result>,
  ): Promise<Result> =>
    changing(named.repository, async (repository) => {
      const worktree = new TeamWorktree(repository, await root(), named);
      await worktree.sweep();
      return work(worktree, repository);
    });

  return {
    async inspect({ repository, base }) {
      await root();
      return inspect(await gitIn(repository), repository, base);
    },
    outline: async ({ repository, commit }) => outline(await gitIn(repository), commit),
    diff: async ({ repository, from, to, most }) => diff(await gitIn(repository), from, to, most),

    open: ({ at, ...named }) =>
      inWorktree(named, async (worktree) => {
        const own = await worktree.open();
        if (at) {
          await worktree.lay(own, at, at);
          await own.run("clean", "-ffdq");
        }
        return { folder: worktree.folder };
      }),

    commit: ({ message, conflicted, ...named }) =>
      inWorktree(named, async (worktree, repository) => {
        const own = await worktree.open();
        const commit = await worktree.commit(own, message);
        const base = await own.line("merge-base", await teamTip(repository, named), commit);
        const files = await changedFiles(own, base, commit);
        return { commit, base, files, unresolved: await withMarkers(own, commit, conflicted) };
      }),

    merge: ({ commit, message, ...named }) =>
      inWorktree(named, async (worktree, repository) => {
        const { git } = repository;
        const tip = await teamTip(repository, named);
        if (await git.contains(tip, commit)) return { head: tip, conflicts: null };
        const { tree, conflicts } = await git.mergeTrees(tip, commit);
        if (!conflicts) {
          const head = await git.commitTree(tree, [tip, commit], message);
          await moveBranch(repository, named.branch, head, tip);
          return { head, conflicts };
        }
        const own = await worktree.open();
        // Once the conflict is laid out, the worktree stands on the team's branch.
        if (await own.contains("HEAD", commit)) {
          const all = await worktree.commit(own, "Keep what changed after the report");
          await worktree.lay(own, (await own.mergeTrees(tip, all)).tree, tip);
        }
        return { head: tip, conflicts };
      }),

    close: ({ message, ...named }) => inWorktree(named, async (worktree) => ({ kept: await worktree.close(message) })),
    bringHome: ({ message, ...site }) =>
      changing(site.repository, async (repository) => ({ into: await bringHome(repository, site, message) })),
    removeBranches: ({ discard, ...site }) =>
      changing(site.repository, (repository) => removeBranches(repository, site, discard)),
  };
}
