import { isUtf8 } from "node:buffer";
import { readdir, readFile, stat } from "node:fs/promises";
import { RoostError } from "../../contracts/errors.ts";
import type { LineRange, Reading } from "../../contracts/host/files.ts";
import { selectLines } from "./lines.ts";

const maxFileMegabytes = 64;
const maxEntries = 500;

/** Reads a range of a text file's lines, or lists a folder. `shown` is the path as the caller wrote it. */
export async function readPath(path: string, shown: string, range: LineRange, maxCharacters: number): Promise<Reading> {
  const refuse = (why: string): RoostError => new RoostError("invalid_request", `${shown} ${why}.`);
  const stats = await stat(path).catch(() => undefined);
  if (!stats) throw new RoostError("not_found", `${shown} does not exist. Read "." to list the working folder.`);
  if (stats.isDirectory()) return listFolder(path);
  if (!stats.isFile()) throw refuse("is a device, pipe or socket, not a file");
  if (stats.size > maxFileMegabytes * 2 ** 20) throw refuse(`is larger than ${maxFileMegabytes} MB. Split it first`);
  const bytes = await readFile(path);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw refuse("is binary, or text in another encoding. Save it as UTF-8 to have it read");
  return selectLines(new TextDecoder().decode(bytes), shown, range, maxCharacters);
}

async function listFolder(path: string): Promise<Reading> {
  const entries = await readdir(path, { withFileTypes: true });
  const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).sort();
  return { kind: "folder", entries: names.slice(0, maxEntries), total_entries: names.length };
}
