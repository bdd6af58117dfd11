import type { ColumnType } from "../../../contracts/documents.ts";
import { formulaStart } from "../../../contracts/spreadsheet.ts";

/** `text` is how it is written in CSV, or for a formula what follows the `=`. `format` is a spreadsheet's. */
export type Cell =
  | { kind: "text" | "boolean" | "formula"; text: string }
  | { kind: "number"; text: string; value: number; format: string };

/** Its first row is the header. */
export interface Sheet {
  name: string;
  rows: Iterable<Cell[]> | AsyncIterable<Cell[]>;
}

export const textCell = (text: string): Cell => ({ kind: "text", text });

export const plainNumber = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

const dayMs = 86_400_000;
const dayZero = Date.UTC(1899, 11, 30);
// Spreadsheets disagree about the days before March 1900.
const firstSureDay = 61;

/** A date, a time or both, in ISO order. One with a zone is left as text, since a cell has none. */
export function momentCell(text: string): Cell | undefined {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)?(?:(?:^|(?!^)[T ])(\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?$/.exec(text) ?? [];
  const ms = Date.parse(`${date ?? "1899-12-30"}T${time ?? "00:00"}Z`);
  const value = (ms - dayZero) / dayMs;
  if (!(date || time) || Number.isNaN(ms) || time?.startsWith("24")) return undefined;
  if (date && (value < firstSureDay || !new Date(ms).toISOString().startsWith(date))) return undefined;
  const clock = time && (time.length > 5 ? "hh:mm:ss" : "hh:mm");
  return { kind: "number", text, value, format: [date && "yyyy-mm-dd", clock].filter(Boolean).join(" ") };
}

/** A whole number of more than 15 digits is left as text, since a spreadsheet would round it. */
export function numberCell(text: string): Cell | undefined {
  const value = Number(text);
  if (!plainNumber.test(text) || !Number.isFinite(value) || /^-?\d{16,}(\.|$)/.test(text)) return undefined;
  return { kind: "number", text, value, format: /^-?\d{12,}$/.test(text) ? "0" : "General" };
}

/** A cell as the reader spells it. One that does not fit its column's type stays as it is written. */
export function typedCell(text: string, type: ColumnType = "text"): Cell {
  if (type === "text") return textCell(text);
  if (type === "boolean") return /^(true|false)$/i.test(text) ? { kind: "boolean", text } : textCell(text);
  return (type === "integer" || type === "decimal" ? numberCell(text) : momentCell(text)) ?? textCell(text);
}

/** Whether a spreadsheet would compute this text if it were typed into a cell. */
export const looksLikeFormula = (text: string): boolean => formulaStart.test(text) && !plainNumber.test(text);
