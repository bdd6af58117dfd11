/**
 * An object's tables as lines of JSON, with each value as the codec stored it.
 *
 * A line is `{"create": SQL}`, `{"table": NAME}`, or an array: a row of the table that was named last.
 */
import { restoredFlag } from "./restored.ts";

type Cell = string | number | null | { base64: string };
type Line = { create: string } | { table: string } | Cell[];

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const toCell = (value: SqlStorageValue): Cell =>
  value instanceof ArrayBuffer ? { base64: new Uint8Array(value).toBase64() } : value;
const fromCell = (cell: Cell): unknown => (cell instanceof Object ? Uint8Array.fromBase64(cell.base64).buffer : cell);
const written = (line: Line): string => `${JSON.stringify(line)}\n`;

export function* linesOf({ sql }: DurableObjectStorage): Generator<string> {
  const schema = sql.exec<{ type: string; name: string; sql: string }>(
    `SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL
     AND name NOT GLOB '_cf_*' AND name NOT GLOB '__cf_*' AND name NOT GLOB '__miniflare*' AND name NOT GLOB 'sqlite_*'
     ORDER BY type <> 'table'`,
  );
  for (const { type, name, sql: create } of schema.toArray()) {
    yield written({ create });
    if (type !== "table") continue;
    yield written({ table: name });
    for (const row of sql.exec(`SELECT * FROM ${quoted(name)}`).raw()) yield written(row.map(toCell));
  }
}

/** Fills an empty object, and resolves with whether it has timers. */
export async function loadLines({ sql, kv }: DurableObjectStorage, lines: AsyncIterable<string>): Promise<boolean> {
  let [table, hasTimers] = ["", false];
  for await (const text of lines) {
    const line = JSON.parse(text) as Line;
    if (Array.isArray(line)) {
      sql.exec(`INSERT INTO ${quoted(table)} VALUES (${line.map(() => "?")})`, ...line.map(fromCell));
      hasTimers ||= table === "timers";
    } else if ("table" in line) table = line.table;
    else sql.exec(line.create);
  }
  if (table) kv.put(restoredFlag, true);
  return hasTimers;
}
