import { RoostError } from "../../contracts/errors.ts";
import type { LineRange, Reading } from "../../contracts/host/files.ts";

/** Where each line starts, and then where the last one ends. */
function lineStarts(text: string): number[] {
  const starts = [0];
  for (const ending of text.matchAll(/\r\n?|\n/g)) starts.push(ending.index + ending[0].length);
  if (starts.at(-1) !== text.length) starts.push(text.length);
  return starts;
}

/** As many of the wanted lines as fit, whole, or else a part of one. `shown` is the path as the caller wrote it. */
export function selectLines(text: string, shown: string, range: LineRange, maxCharacters: number): Reading {
  const refuse = (why: string): RoostError => new RoostError("invalid_request", `${shown} ${why}.`);
  const { start_line, end_line, tail_lines, start_column } = range;
  if (tail_lines && (start_line || end_line))
    throw refuse("can be read by tail_lines or by line numbers. Give only one");
  const starts = lineStarts(text);
  const total = starts.length - 1;
  const startOf = (line: number): number => starts[line - 1] ?? text.length;

  let first = tail_lines ? Math.max(1, total - tail_lines + 1) : (start_line ?? 1);
  if (first > Math.max(total, 1)) throw refuse(`has only ${total} lines. Start at an earlier one`);
  if (end_line && end_line < first) throw refuse("cannot be read backwards. Raise end_line");
  while (tail_lines && first < total && text.length - startOf(first) > maxCharacters) first++;
  const start = startOf(first) + (start_column ?? 1) - 1;
  if (start > startOf(first) && start >= startOf(first + 1))
    throw refuse(`has a shorter line ${first}. Lower start_column`);

  const lastWanted = Math.min(end_line ?? total, total);
  let last = Math.min(first, total);
  while (last < lastWanted && startOf(last + 2) - start <= maxCharacters) last++;
  const lineEnd = startOf(last + 1);
  const cut = lineEnd - start > maxCharacters;
  const part = text.slice(start, cut ? start + maxCharacters : lineEnd).replace(/[\ud800-\udbff]$/, "");
  return {
    kind: "text",
    text: part.toWellFormed(),
    first_line: first,
    last_line: last,
    total_lines: total,
    next_column: cut ? start + part.length - startOf(first) + 1 : undefined,
  };
}
