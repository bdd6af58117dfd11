/**
 * A stand-in for sqld, which no registry carries: Hrana 2 over HTTP, on the real libSQL library. As sqld does, it
 * refuses most pragmas, VACUUM, temporary tables and an answer over 10 MB. Usage: node libsql-server.ts FILE TOKEN
 */
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import Database from "libsql";

const [file, token] = process.argv.slice(2);
const unsupported = /^\s*(VACUUM|ANALYZE|ATTACH|CREATE\s+TEMP|PRAGMA\s+(?!foreign_keys|table_))/i;
const largestAnswer = 10e6;
const counts = { requests: 0, statements: 0, rows_written: 0, rows_returned: 0 };
const [idle, streams] = [[], new Map()];

function connect() {
  const database = new Database(file, { timeout: 10_000 });
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  return database;
}

const decoded = ({ type, value, base64 }) =>
  type === "integer" ? BigInt(value) : type === "blob" ? Buffer.from(base64, "base64") : (value ?? null);

function encoded(value) {
  if (value === null) return { type: "null" };
  if (typeof value === "bigint") return { type: "integer", value: String(value) };
  if (typeof value === "object") return { type: "blob", base64: Buffer.from(value).toString("base64") };
  return { type: typeof value === "number" ? "float" : "text", value };
}

function execute({ database, stored }, { sql_id, sql = stored[sql_id], args = [] }) {
  if (unsupported.test(sql)) throw new Error(`SQL string could not be parsed: unsupported statement: ${sql}`);
  const statement = database.prepare(sql).safeIntegers(true);
  const cols = statement.columns().map(({ name, type }) => ({ name, decltype: type }));
  const values = args.map(decoded);
  const rows = cols[0] ? statement.raw(true).all(values) : [];
  const changes = cols[0] ? 0 : statement.run(values).changes;
  const affected_row_count = /^\s*(insert|update|delete)/i.test(sql) ? changes + rows.length : 0;
  if (!/^(BEGIN|COMMIT)/.test(sql)) counts.statements++;
  counts.rows_returned += rows.length;
  counts.rows_written += affected_row_count;
  return { cols, rows: rows.map((row) => row.map(encoded)), affected_row_count, last_insert_rowid: null };
}

const described = ({ message, code }) => ({ message: `SQLite error: ${message}`, code });

function batch(stream, steps) {
  const [step_results, step_errors] = [[], []];
  const holds = ({ type, step, cond, conds }) =>
    ({
      ok: () => !!step_results[step],
      error: () => !!step_errors[step],
      not: () => !holds(cond),
      and: () => conds.every(holds),
      or: () => conds.some(holds),
    })[type]();
  for (const [at, { condition, stmt }] of steps.entries()) {
    [step_results[at], step_errors[at]] = [null, null];
    try {
      if (!condition || holds(condition)) step_results[at] = execute(stream, stmt);
    } catch (error) {
      step_errors[at] = described(error);
    }
  }
  return { step_results, step_errors };
}

const requests = {
  execute: (stream, { stmt }) => execute(stream, stmt),
  batch: (stream, request) => batch(stream, request.batch.steps),
  store_sql: ({ stored }, { sql_id, sql }) => void Object.assign(stored, { [sql_id]: sql }),
  close_sql: ({ stored }, { sql_id }) => void delete stored[sql_id],
  close(stream) {
    if (stream.database.inTransaction) stream.database.exec("ROLLBACK");
    idle.push(stream.database);
    stream.closed = true;
  },
};

function pipeline(body) {
  const stream = streams.get(body.baton) ?? { database: idle.pop() ?? connect(), stored: {} };
  streams.delete(body.baton);
  const results = body.requests.map((request) => {
    try {
      return { type: "ok", response: { type: request.type, result: requests[request.type](stream, request) } };
    } catch (error) {
      return { type: "error", error: described(error) };
    }
  });
  const baton = stream.closed ? null : randomUUID();
  if (baton) streams.set(baton, stream);
  return { baton, base_url: null, results };
}

let isDown = false;
process.on("SIGUSR2", () => {
  isDown = !isDown;
});

const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const send = (status, text) => response.writeHead(status, { "content-type": "application/json" }).end(text);
  if (isDown) return send(503, "{}");
  if (request.headers.authorization !== `Bearer ${token}`) return send(401, '{"error": "Unauthorized"}');
  if (request.url === "/counts") return send(200, JSON.stringify(counts));
  const body = request.url === "/v2/pipeline" && (await json(request).catch(() => undefined));
  if (!body) return send(404, "{}");
  counts.requests++;
  const answer = JSON.stringify(pipeline(body));
  if (answer.length > largestAnswer) return send(400, '{"message": "Response is too large"}');
  send(200, answer);
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.resume().once("end", () => process.exit());
