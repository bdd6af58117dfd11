/** The folders of isolated runs. They lie outside the home, which no agent may work in, and only while a run lasts. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, mkdir, readdir, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Manifest } from "../../contracts/coders.ts";
import type { Blobs } from "../blobs/index.ts";
import { statsOf } from "../files/disk.ts";
import { removeHostile } from "../files/remove-hostile.ts";

const mostNamed = 100;
const notOutput = [".git", "node_modules", ".venv", "__pycache__"];

const placeOf = (run: string): string => join(tmpdir(), `roost-${run}`);

export async function openWorkspace(run: string): Promise<string> {
  await mkdir(placeOf(run), { recursive: true, mode: 0o700 });
  return realpath(placeOf(run));
}

export const removeWorkspace = (run: string): Promise<void> => removeHostile(placeOf(run));

async function digestOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of createReadStream(file)) hash.update(piece);
  return hash.digest("hex");
}

/** Shallow files come first, so that a deep tree of generated ones does not use up the limits. Links are never followed. */
export async function collect(
  blobs: Blobs,
  { run, chat, max_files, max_megabytes }: { run: string; chat: string; max_files: number; max_megabytes: number },
): Promise<Manifest> {
  const root = placeOf(run);
  const manifest: Manifest = { files: [], left_out: [], total_left_out: 0 };
  let room = max_megabytes * 2 ** 20;
  const leaveOut = (path: string, reason: string): void => {
    if (manifest.total_left_out++ < mostNamed) manifest.left_out.push({ path, reason });
  };
  const folders = (await statsOf(root))?.isDirectory() ? [""] : [];

  async function take(path: string): Promise<void> {
    const file = join(root, path);
    const stats = await lstat(file);
    if (notOutput.includes(basename(path))) leaveOut(path, "It holds history or dependencies");
    else if (stats.isDirectory()) folders.push(path);
    else if (!stats.isFile()) leaveOut(path, "It is a link or a special file");
    else if (manifest.files.length >= max_files) leaveOut(path, `It is past the limit of ${max_files} files`);
    else if (stats.size > room) leaveOut(path, `It is past the limit of ${max_megabytes} MB`);
    else {
      const sha256 = await digestOf(file);
      const { id, bytes } = await blobs.adopt(chat, file, basename(path));
      room -= bytes;
      manifest.files.push({ path, bytes, sha256, id });
    }
  }

  const unreadable = (path: string) => (error: NodeJS.ErrnoException) => {
    if (error.code === "ENOSPC") throw error;
    leaveOut(path, `It cannot be read (${error.code})`);
  };
  for (const folder of folders) {
    const names = (await readdir(join(root, folder)).catch(unreadable(folder))) ?? [];
    for (const name of names.sort()) await take(join(folder, name)).catch(unreadable(join(folder, name)));
  }
  return manifest;
}
