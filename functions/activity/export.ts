/** The log as a file: JSON lines that can be verified, a table, or pages to read. */
import {
  type ActivityExport,
  type ActivityFilter,
  activityFields,
  type ExportedRow,
  type ExportManifest,
  formatCost,
  hasContent,
} from "../../contracts/activity.ts";
import { formulaStart } from "../../contracts/spreadsheet.ts";
import { fileStream, lineStream } from "../../platform/http/streams.ts";
import type { Platform } from "../../platform/index.ts";
import { allRows } from "./queries.ts";

const contentFields = ["url", "sent", "status", "received"] as const;

async function* rowsOf(
  platform: Platform,
  filter: ActivityFilter,
  last: number,
  content: boolean,
): AsyncGenerator<ExportedRow> {
  for await (const row of allRows(platform, filter, last)) {
    yield content && hasContent(row)
      ? { ...row, content: await platform.host.activity.content({ seq: row.seq }) }
      : row;
  }
}

async function* withManifest(
  rows: AsyncIterable<ExportedRow>,
  about: Pick<ExportManifest, "filter" | "head" | "content">,
): AsyncGenerator<ExportedRow | ExportManifest> {
  const sum = new crypto.DigestStream("SHA-256");
  const writer = sum.getWriter();
  let count = 0;
  for await (const row of rows) {
    await writer.write(new TextEncoder().encode(`${JSON.stringify(row)}\n`));
    count++;
    yield row;
  }
  await writer.close();
  const sha256 = new Uint8Array(await sum.digest).toHex();
  yield { roost_activity_manifest: 1 as const, created_at: new Date().toISOString(), ...about, rows: count, sha256 };
}

/** A spreadsheet would run a text that begins as a formula does. */
function cellOf(value: string | number | null | undefined): string {
  if (typeof value !== "string") return String(value ?? "");
  return `"${value.replace(formulaStart, "'$&").replaceAll('"', '""')}"`;
}

async function* csvOf(rows: AsyncIterable<ExportedRow>, content: boolean): AsyncGenerator<string> {
  const more = content ? contentFields : [];
  yield `\uFEFF${[...activityFields, ...more].join(",")}\r\n`;
  for await (const row of rows) {
    yield `${[...activityFields.map((name) => row[name]), ...more.map((name) => row.content?.[name])].map(cellOf).join(",")}\r\n`;
  }
}

const plain = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~#!$]|:(?=\/\/)/g, "\\$&");

/** Indented, which no text inside can end. */
const verbatim = (title: string, text: string): string => `\n${title}:\n\n${text.replace(/^/gm, "    ")}\n`;

async function* markdownOf(rows: AsyncIterable<ExportedRow>): AsyncGenerator<string> {
  yield "# Roost's activity\n";
  for await (const { content, ...row } of rows) {
    const facts = {
      When: row.at,
      Where: row.locality,
      Outcome: [row.outcome, row.error].filter(Boolean).join(": "),
      Purpose: row.purpose,
      Chat: row.session_id,
      Tokens: row.input_tokens !== null && `${row.input_tokens} in, ${row.output_tokens} out`,
      Cost: row.cost_usd && formatCost(row.cost_usd),
      Detail: row.detail,
    };
    const lines = Object.entries(facts).flatMap(([name, value]) => (value ? `- ${name}: ${plain(value)}\n` : []));
    yield `\n## ${row.seq}. ${plain(`${row.kind}, ${row.name}`)}\n\n${lines.join("")}`;
    if (content) yield verbatim("Sent", `${content.url}\n\n${content.sent}`.trim());
    if (content?.received) yield verbatim(`Received, with status ${content.status}`, content.received);
  }
}

export async function exportActivity(
  platform: Platform,
  { format, content, manifest, ...filter }: ActivityExport,
): Promise<Response> {
  const head = await platform.host.activity.head({});
  const rows = rowsOf(platform, filter, head.seq, content);
  const response = {
    jsonl: () => lineStream(manifest ? withManifest(rows, { filter, head, content }) : rows, (error) => ({ error })),
    csv: () => fileStream(csvOf(rows, content), "text/csv"),
    markdown: () => fileStream(markdownOf(rows), "text/markdown"),
  }[format]();
  response.headers.set(
    "content-disposition",
    `attachment; filename="roost-activity.${format.replace("markdown", "md")}"`,
  );
  return response;
}
