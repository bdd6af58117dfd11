import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { RoostError } from "../../contracts/errors.ts";

/** Resolves with what it printed. Its progress and questions go to the terminal, and it may take minutes. */
export async function runIn(cwd: string, program: string, ...args: string[]): Promise<string> {
  const child = spawn(program, args, { cwd, stdio: ["inherit", "pipe", "inherit"] });
  const [printed, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (code !== 0)
    throw new RoostError(
      "unavailable",
      `\`${program} ${args[0]}\` failed in ${cwd}. ${printed.trim().slice(-1000)}`.trim(),
    );
  return printed.trim();
}
