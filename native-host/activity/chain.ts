import type { ActivityEntry, ActivityRow } from "../../contracts/activity.ts";
import type { Statement } from "../../contracts/host/database.ts";
import { type Head, origin, readHead, writeHead } from "./head.ts";
import { label, rowAfter } from "./rows.ts";
import type { ActivityTable } from "./table.ts";

export const erasureKey = (sessionId: string): string => label(`erased:${sessionId}`);
/** What the keys begin with of the rows that took a chat's content along with a memory. */
export const forgettingKey = (sessionId: string): string => `forgot:${sessionId}:`;

/** The one writer of the log. The home's lock keeps out any other, and its appends take turns. */
export class Chain {
  readonly #table: ActivityTable;
  readonly #headFile: string;
  #head: Head | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(table: ActivityTable, headFile: string) {
    this.#table = table;
    this.#headFile = headFile;
  }

  /** Runs between appends. */
  withHead<Result>(use: (head: Head) => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(async () => {
      this.#head ??= await this.#findHead();
      return use(this.#head);
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** What `along` gives is stored with the row, unless the row's chat has been erased. */
  append(entry: ActivityEntry, along?: (row: ActivityRow) => Promise<Statement[]>): Promise<void> {
    return this.withHead(async (head) => {
      if (entry.key && (await this.#table.has(label(entry.key)))) return;
      // Work that outlives its chat must not bring back what was erased.
      const erased = entry.detail && entry.session_id && (await this.#table.has(erasureKey(entry.session_id)));
      const row = rowAfter(head, erased ? { ...entry, detail: null } : entry);
      // A server may store the row though its answer is lost, and then the head has to be found again.
      this.#head = undefined;
      await this.#table.insert(row, erased ? [] : await along?.(row));
      this.#head = { seq: row.seq, hash: row.hash };
      writeHead(this.#headFile, this.#head);
    });
  }

  /**
   * A kill may leave the table ahead of the head, and then the table counts. In any other disagreement the next row
   * follows the head, so that the damage stays in the chain and a restart does not heal it.
   */
  async #findHead(): Promise<Head> {
    const [last = origin] = await this.#table.select("true ORDER BY seq DESC LIMIT 1");
    const kept = readHead(this.#headFile) ?? { ...origin, seq: last.seq };
    const [atKept = origin] = await this.#table.select("seq = ?", kept.seq);
    const agree = atKept.seq === kept.seq && atKept.hash === kept.hash;
    const head = { seq: Math.max(last.seq, kept.seq), hash: agree ? last.hash : kept.hash };
    writeHead(this.#headFile, head);
    return head;
  }
}
