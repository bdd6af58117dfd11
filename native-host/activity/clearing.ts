/** Takes the oldest contents or rows out of the log. The row that records it carries it out, and its key says how far. */
import { randomUUID } from "node:crypto";
import type { ActivityEntry, Clearing } from "../../contracts/activity.ts";
import type { Chain } from "./chain.ts";
import { dropUnusedPieces } from "./contents.ts";
import { type Head, origin } from "./head.ts";
import type { ActivityTable } from "./table.ts";

/** The last row that a clearing with this key reached. */
export function reachOf(key: string, what: Clearing["what"]): Head | undefined {
  const [, seq, hash] = new RegExp(`^cleared-${what}:(\\d+):([\\da-f]{64}):`).exec(key) ?? [];
  return hash ? { seq: Number(seq), hash } : undefined;
}

export async function furthestCleared(table: ActivityTable, what: Clearing["what"]): Promise<Head> {
  const rows = await table.select("key > ? AND key < ?", `cleared-${what}:`, `cleared-${what};`);
  return rows.flatMap(({ key }) => reachOf(key, what) ?? []).reduce((a, b) => (b.seq > a.seq ? b : a), origin);
}

const changedMark = "log_was_changed";

/** Resolves with how many went. Clearing must not hide damage, so the row says if `isSound` found any. */
export async function clear(
  table: ActivityTable,
  chain: Chain,
  { what, before = "9999", purpose }: Clearing & { purpose: string },
  isSound: () => Promise<boolean>,
): Promise<number> {
  const [last] = await table.select(
    "seq < ifnull((SELECT min(+seq) FROM activity WHERE at >= ?), 1e18) ORDER BY seq DESC LIMIT 1",
    before,
  );
  const from = what === "rows" ? ["activity", "activity_contents"] : ["activity_contents"];
  const count = last ? await table.countUpTo(from[0] as string, last.seq) : 0;
  if (!last || count === 0) return 0;
  // An earlier clearing's mark would go with its row.
  const [marked] = what === "rows" ? await table.select("seq <= ? AND error = ? LIMIT 1", last.seq, changedMark) : [];
  const entry: ActivityEntry = {
    key: `cleared-${what}:${last.seq}:${last.hash}:${randomUUID()}`,
    ...{ kind: "erasure", locality: "local", outcome: "succeeded", name: what, purpose },
    detail: `${count}, up to row ${last.seq} of ${last.at.slice(0, 10)}`,
    error: marked || !(await isSound()) ? changedMark : null,
  };
  const deletions = from.map((name) => ({ sql: `DELETE FROM ${name} WHERE seq <= ?`, params: [last.seq] }));
  await chain.append(entry, async () => [...deletions, dropUnusedPieces]);
  return count;
}
