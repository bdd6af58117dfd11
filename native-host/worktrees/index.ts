import type { Host } from "../../contracts/host/index.ts";
import { worktreeMethods } from "../../contracts/host/worktrees.ts";
import { lazyCapability } from "../rpc/lazy.ts";

export function createWorktrees(home: string, env: NodeJS.ProcessEnv): Host["worktrees"] {
  let opened: Promise<Host["worktrees"]> | undefined;
  return lazyCapability(
    worktreeMethods,
    () => (opened ??= import("./methods.ts").then(({ openWorktrees }) => openWorktrees(home, env))),
  );
}
