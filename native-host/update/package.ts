/** Roost is in no registry, so a package is updated from a tarball or from the git URL that it came from. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { list } from "tar";
import { RoostError } from "../../contracts/errors.ts";
import type { Update } from "../../contracts/upkeep.ts";
import { version as installed } from "../installation.ts";
import { runIn } from "./run.ts";

type Leaving = (source: string) => Promise<unknown>;

const readJson = <Value>(file: string): Value | undefined =>
  existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;

async function versionIn(file: string): Promise<string> {
  const pieces: Buffer[] = [];
  const read = list({ file, onReadEntry: (entry) => void entry.on("data", (piece) => pieces.push(piece)) }, [
    "package/package.json",
  ]);
  const found = await read.then(() => JSON.parse(String(Buffer.concat(pieces)))).catch(() => undefined);
  if (found?.name === "roost") return String(found.version);
  throw new RoostError("invalid_request", `${file} is not a tarball of Roost. \`npm pack\` makes one in a clone.`);
}

/** The newest commit, unless that is the one installed. */
async function newerCommit(project: string, spec: string, leaving: Leaving): Promise<string | undefined> {
  const [url = "", ref = "HEAD"] = spec
    .replace(/^git\+/, "")
    .replace(/^github:/, "https://github.com/")
    .split("#");
  await leaving(url);
  const newest = /^[\da-f]{40}$/.test(ref)
    ? ref
    : (await runIn(project, "git", "ls-remote", "--", url, ref)).split("\t")[0];
  if (!newest) throw new RoostError("not_found", `${url} has no branch or tag ${ref}.`);
  const lock = readJson<{ packages: Record<string, { resolved?: string }> }>(
    join(project, "node_modules/.package-lock.json"),
  );
  return lock?.packages["node_modules/roost"]?.resolved?.endsWith(newest) ? undefined : newest;
}

export async function updateOfPackage(
  root: string,
  from: string | undefined,
  leaving: Leaving,
): Promise<Update | null> {
  const project = dirname(dirname(root));
  const manifest = readJson<{ dependencies?: Record<string, string> }>(join(project, "package.json"));
  const spec = from ?? manifest?.dependencies?.roost ?? "";
  const place = manifest ? ["--prefix", project] : ["--global", "--prefix", dirname(project)];
  const installing = (version: string, source: string): Update => ({
    version,
    changes: [],
    verify: async () => {},
    async install() {
      await leaving("the npm registry");
      await runIn(project, "npm", "install", ...place, "--no-audit", "--no-fund", "--loglevel=error", "--", source);
    },
  });

  if (/^(git(\+\w+)?|github):/.test(spec)) {
    if (!manifest)
      throw new RoostError(
        "invalid_request",
        "npm cannot install Roost globally from a git URL. Give --from a tarball.",
      );
    const commit = await newerCommit(project, spec, leaving);
    return commit ? installing(commit.slice(0, 7), spec) : null;
  }
  if (!from) throw new RoostError("invalid_request", "This Roost came from a tarball. Name a newer one with --from.");
  const version = await versionIn(resolve(from));
  const order = version.localeCompare(installed, "en", { numeric: true });
  if (order < 0)
    throw new RoostError(
      "conflict",
      `That is ${version}, and ${installed} is installed. An older Roost may not open this home.`,
    );
  return order === 0 ? null : installing(version, resolve(from));
}
