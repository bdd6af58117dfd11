import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { coderMethods } from "../../contracts/host/coders.ts";
import type { Host } from "../../contracts/host/index.ts";
import { commandEnvironment, findProgram } from "../commands/environment.ts";
import { expandPath } from "../home/layout.ts";
import { lazyClosable } from "../rpc/lazy.ts";
import type { Surroundings } from "./surroundings.ts";

const { look: _look, ...workMethods } = coderMethods;

/** Each page of the app lists the agents, and any chat may be released or erased. None of that is a reason to load the protocol's SDK. */
export function createCoders(around: Surroundings): Host["coders"] & { close(): Promise<void> } {
  let used = false;
  const lazy = lazyClosable(workMethods, async () => {
    used = true;
    return (await import("./open.ts")).openCoders(around);
  });
  const find = (command: string): string | null =>
    findProgram(command.startsWith("~") ? expandPath(command) : command, commandEnvironment(around.env), homedir()) ??
    null;
  return {
    ...lazy,
    look: async ({ commands }) => ({ url: (await around.worker).url, paths: commands.map(find) }),
    release: async (chat) => (used ? lazy.release(chat) : null),
    erase: async (chat) => (used || existsSync(around.home.coders) ? lazy.erase(chat) : null),
  };
}
