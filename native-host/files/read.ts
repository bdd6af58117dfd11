import { readdir, readFile, stat } from "node:fs/promises";
import { RoostError } from "../../contracts/errors.ts";
import type { LineRange, Reading } from "../../contracts/host/files.ts";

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
  const text = new TextDecoder().decode(await readFile(path));
  if (text.includes("\0")) throw refuse("is binary or UTF-16, not UTF-8 text. Save it as UTF-8 to have it read");

  const total = countLines(text);
  const first = range.tail_lines ? Math.max(1, total - range.tail_lines + 1) : (range.start_line ?? 1);
  if (first > Math.max(total, 1)) throw refuse(`has only ${total} lines. Start at an earlier one`);
  if (range.end_line !== undefined && range.end_line < first) throw refuse("cannot be read backwards. Raise end_line");

  const start = skipLines(text, 0, first - 1);
  const wanted = text.slice(start, skipLines(text, start, (range.end_line ?? total) - first + 1));
  const fits = wanted.length <= maxCharacters;
  const wholeLines = fits ? wanted : wanted.slice(0, wanted.lastIndexOf("\n", maxCharacters - 1) + 1);
  const part = wholeLines || wanted.slice(0, maxCharacters).toWellFormed();
  return {
    kind: "text",
    text: part,
    first_line: first,
    last_line: first + countLines(part) - 1,
    total_lines: total,
    last_line_cut: !fits && wholeLines === "",
  };
}

function skipLines(text: string, from: number, lines: number): number {
  let offset = from;
  for (let line = 0; line < lines && offset < text.length; line++)
    offset = text.indexOf("\n", offset) + 1 || text.length;
  return offset;
}

function countLines(text: string): number {
  let lines = 0;
  for (let offset = 0; offset < text.length; offset = skipLines(text, offset, 1)) lines++;
  return lines;
}

async function listFolder(path: string): Promise<Reading> {
  const entries = await readdir(path, { withFileTypes: true });
  const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).sort();
  return { kind: "folder", entries: names.slice(0, maxEntries), total_entries: names.length };
}
