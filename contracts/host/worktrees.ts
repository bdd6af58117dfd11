import { z } from "zod";
import { changedFile } from "../teams.ts";

const hash = z.string().regex(/^[\da-f]{40,64}$/);
const repository = z.string();

/** A team's part of a repository. `head` is where its branch is made, if that is missing. */
const site = z.object({ repository, branch: z.string().regex(/^roost\/[\w-]+$/), head: hash });
export type Site = z.infer<typeof site>;

/** A name that begins with an underscore is a worktree of Roost's own, which holds nobody's work. */
const worktree = site.extend({ name: z.string().regex(/^[\w-]+$/) });
export type Named = z.infer<typeof worktree>;

const message = z.string();

/** Each is harmless to repeat, and first repairs what a kill has left of an earlier one. */
export const worktreeMethods = {
  /** Refuses a folder in which no team can work. */
  inspect: {
    input: z.object({ repository, base: z.string() }),
    output: z.object({ commit: hash, uncommitted: z.boolean() }),
  },
  /** The first files of a commit, and the start of its README. */
  outline: { input: z.object({ repository, commit: hash }), output: z.string() },
  /** Makes it at the team's branch, unless it is there. With `at`, it then holds that commit and no other change. */
  open: { input: worktree.extend({ at: hash.optional() }), output: z.object({ folder: z.string() }) },
  /** Commits all that is in it. `unresolved` are those of the `conflicted` files that still have markers. */
  commit: {
    input: worktree.extend({ message, conflicted: z.array(z.string()) }),
    output: z.object({ commit: hash, base: hash, files: z.array(changedFile), unresolved: z.array(z.string()) }),
  },
  diff: {
    input: z.object({ repository, from: hash, to: hash, most: z.int() }),
    output: z.object({ diff: z.string(), whole: z.boolean() }),
  },
  /** Merges a commit into the team's branch. A conflict leaves that as it is, and is laid out in the worktree. */
  merge: {
    input: worktree.extend({ commit: hash, message }),
    output: z.object({ head: hash, conflicts: z.array(z.string()).nullable() }),
  },
  /** Removes it, and answers with the branch that keeps what was not merged, if there was any. */
  close: { input: worktree.extend({ message }), output: z.object({ kept: z.string().nullable() }) },
  /** Merges `head` into the owner's checkout, or changes nothing. */
  bringHome: { input: site.extend({ message }), output: z.object({ into: z.string() }) },
  /** Deletes the team's branches, and answers with those that stay. */
  removeBranches: { input: site.extend({ discard: z.boolean() }), output: z.array(z.string()) },
};
