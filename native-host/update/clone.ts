import { RoostError, toRoostError } from "../../contracts/errors.ts";
import type { Update } from "../../contracts/upkeep.ts";
import { runProgram } from "../processes/run-program.ts";
import { runIn } from "./run.ts";

export async function updateOfClone(
  root: string,
  leaving: (source: string) => Promise<unknown>,
): Promise<Update | null> {
  const git = async (...args: string[]): Promise<string> => (await runProgram("git", "-C", root, ...args)).trim();
  const upstream = await git("rev-parse", "--abbrev-ref", "@{upstream}").catch(() => {
    throw new RoostError("conflict", `The clone in ${root} follows no branch. Check one out that has an upstream.`);
  });
  const source = await git("ls-remote", "--get-url");
  await leaving(source);
  await runIn(root, "git", "fetch", "--quiet");
  const [before, target] = [await git("rev-parse", "HEAD"), await git("rev-parse", upstream)];
  const changes = (await git("log", "--format=%s", `${before}..${target}`)).split("\n").filter(Boolean);
  if (!changes[0]) return null;
  const build = (): Promise<string> => runIn(root, "npm", "run", "--silent", "prestart");

  return {
    version: `${(JSON.parse(await git("show", `${target}:package.json`)) as { version: string }).version} (${target.slice(0, 7)})`,
    changes,
    async verify() {
      if ((await git("status", "--porcelain", "--untracked-files=no")) || (await git("rev-list", `${target}..HEAD`))) {
        throw new RoostError(
          "conflict",
          `The clone in ${root} has changes of your own. Merge ${upstream} yourself, and run \`npm start\`.`,
        );
      }
    },
    async install() {
      await git("merge", "--ff-only", target);
      await build().catch(async (thrown: unknown) => {
        await git("reset", "--keep", before);
        await build();
        throw new RoostError(
          "unavailable",
          `The update did not build, so the version before is back. ${toRoostError(thrown).message}`,
        );
      });
    },
  };
}
