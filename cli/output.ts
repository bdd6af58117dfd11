import { stripVTControlCharacters } from "node:util";

export interface Output {
  json?: boolean;
}

/** Text may come from a model file or a provider, so it is kept from steering the terminal. */
export function print({ json }: Output, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value, null, 2) : stripVTControlCharacters(text));
}

export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map(stripVTControlCharacters));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => line(row).trimEnd()).join("\n");
}
