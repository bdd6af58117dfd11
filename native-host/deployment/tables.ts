/** Copies the shared tables between a file and a libSQL server, in statements that such a server takes. */
import type { Client, InStatement, Transaction } from "@libsql/client/http";

type Source = Pick<Transaction, "execute">;

interface Part {
  type: string;
  name: string;
  sql: string;
}

// sqld refuses an answer over 10 MB.
const pageBytes = 2 ** 21;
const pageRows = 2000;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const isIndex = ({ sql }: Part): boolean => /USING fts5/i.test(sql);

/** All but what SQLite, the server and each full-text index keep for themselves. */
export async function partsOf(source: Source): Promise<Part[]> {
  const { rows } = await source.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid");
  const all = rows.map(({ type, name, sql }) => ({ type: String(type), name: String(name), sql: String(sql) }));
  const stems = ["sqlite", "libsql", "_litestream", ...all.filter(isIndex).map(({ name }) => name)];
  return all.filter(({ type, name }) => type !== "table" || !stems.some((stem) => name.startsWith(`${stem}_`)));
}

async function* pagesOf(source: Source, name: string): AsyncGenerator<InStatement[]> {
  const table = quoted(name);
  const columns = (await source.execute(`SELECT * FROM ${table} LIMIT 0`)).columns.map(quoted);
  const size = columns.map((column) => `ifnull(length(CAST(${column} AS BLOB)), 0)`).join(" + ");
  const sql = `INSERT INTO ${table} (rowid, ${columns}) VALUES (?, ${columns.map(() => "?")})`;
  for (let after = -(2n ** 63n); ; ) {
    const ahead = `SELECT rowid AS id, ${size} AS size FROM ${table} WHERE rowid > ?1 ORDER BY rowid LIMIT ${pageRows}`;
    const last = `SELECT max(id) FROM (SELECT id, sum(size) OVER (ORDER BY id) - size AS used FROM (${ahead})) WHERE used < ${pageBytes}`;
    const { rows } = await source.execute({
      sql: `SELECT rowid AS _rowid, * FROM ${table} WHERE rowid > ?1 AND rowid <= (${last}) ORDER BY rowid`,
      args: [after],
    });
    if (rows.length === 0) return;
    yield rows.map((row) => ({ sql, args: Array.from(row) }));
    after = rows.at(-1)?.[0] as bigint;
  }
}

/** `to` is empty. Both clients give integers as bigints. `migrate` is a batch that does not check foreign keys. */
export async function copyTables(from: Source, to: Client): Promise<void> {
  const parts = await partsOf(from);
  const tables = parts.filter(({ type }) => type === "table");
  await to.migrate(tables.map(({ sql }) => sql));
  for (const { name } of tables.filter((table) => !isIndex(table))) {
    for await (const page of pagesOf(from, name)) await to.migrate(page);
  }
  // These keep the id of a deleted row from being given out again.
  const counters = tables.some(({ sql }) => /AUTOINCREMENT/i.test(sql))
    ? ["DELETE FROM sqlite_sequence", ...(await Array.fromAsync(pagesOf(from, "sqlite_sequence"))).flat()]
    : [];
  await to.migrate([
    ...counters,
    ...parts.filter(({ type }) => type !== "table").map(({ sql }) => sql),
    ...tables.filter(isIndex).map(({ name }) => `INSERT INTO ${quoted(name)} (${quoted(name)}) VALUES ('rebuild')`),
  ]);
}

export async function dropTables(client: Client): Promise<void> {
  const parts = (await partsOf(client)).filter(({ type }) => type === "table" || type === "view");
  await client.migrate(parts.map(({ type, name }) => `DROP ${type} ${quoted(name)}`));
}
