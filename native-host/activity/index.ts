import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ActivityEntry, Clearing } from "../../contracts/activity.ts";
import type { ActivityCapability } from "../../contracts/host/activity.ts";
import type { OpenDatabase } from "../database/index.ts";
import type { HomeLayout } from "../home/layout.ts";
import { createSlots } from "../jobs/slots.ts";
import { Chain, erasureKey, forgettingKey } from "./chain.ts";
import { clear } from "./clearing.ts";
import { Contents, erasingContentsOf } from "./contents.ts";
import { Notes } from "./notes.ts";
import { exitIsShut, readSwitches, type Switches } from "./switches.ts";
import { ActivityTable } from "./table.ts";
import { verify } from "./verify.ts";

interface Dependencies {
  database: OpenDatabase;
  home: HomeLayout;
  /** Takes the keys that Roost knows out of a text. */
  redact(text: string): string;
}

export interface Activity extends ActivityCapability {
  recover(): Promise<void>;
  /** Refuses a request, and records that, while the exit is shut. For use before a name is looked up. */
  permit(entry: ActivityEntry): Promise<void>;
}

const dayMs = 86_400_000;

/** A worker whose client has gone may hang up a moment before its own row arrives. */
const graceMs = 1000;

export function openActivity({ database, home, redact }: Dependencies): Activity {
  const table = new ActivityTable(database);
  const chain = new Chain(table, home.activityHead);
  const inbox = new Notes(home.activityInbox);
  const running = new Notes(home.activityRunning);
  const cutShort = running.all();

  const contents = new Contents(database);
  let switches: Promise<Switches> | undefined;
  const settings = (): Promise<Switches> =>
    (switches ??= readSwitches(database, home).catch((error: unknown) => {
      switches = undefined;
      throw error;
    }));
  // A clearing would look like damage to a check that is under way.
  const inTurn = createSlots(1);

  async function append(...[entry, along]: Parameters<Chain["append"]>): Promise<null> {
    await chain.append({ ...entry, detail: entry.detail && redact(entry.detail) }, along);
    if (entry.key) running.remove(entry.key);
    return null;
  }

  async function permit(entry: ActivityEntry): Promise<void> {
    if (entry.outcome !== "sent" || !(await settings()).local_only) return;
    await append({ ...entry, outcome: "refused", error: "local_only" });
    throw exitIsShut(entry.name);
  }

  const record = (entry: ActivityEntry): Promise<null> => permit(entry).then(() => append(entry));

  async function clearFor(purpose: string, clearing: Clearing): Promise<number> {
    const isSound = async (): Promise<boolean> => (await verify(table, chain, contents)).ok;
    const count = await inTurn(() => clear(table, chain, { ...clearing, purpose }, isSound));
    if (count > 0) await database.emptyJournal({});
    return count;
  }

  async function collect(): Promise<void> {
    for (const entry of inbox.all()) {
      await append(entry);
      inbox.remove(entry.key);
    }
  }

  return {
    record,
    permit,
    async send({ entry, sent }) {
      await permit(entry);
      if (!sent || (await settings()).content_days === 0) return append(entry);
      const { key, statements } = contents.sending({ url: redact(sent.url), body: redact(sent.body).toWellFormed() });
      await append({ ...entry, key }, statements);
      return key;
    },
    receive: ({ key, status, body, whole }) =>
      chain.withHead(() => contents.receive(key, status, redact(body), whole)).then(() => null),
    content: ({ seq }) => chain.withHead(() => contents.read(seq)),
    head: () => chain.withHead(async (head) => head),
    clear: (clearing) => clearFor("owner", clearing),
    async applySettings() {
      switches = undefined;
      const { content_days, row_days } = await settings();
      const ago = (days: number): string => new Date(Date.now() - days * dayMs).toISOString().slice(0, 10);
      if (row_days !== null) await clearFor("retention", { what: "rows", before: ago(row_days) });
      await clearFor("retention", { what: "content", before: content_days === 0 ? undefined : ago(content_days) });
      return null;
    },
    async recover() {
      await settings();
      for (const entry of cutShort.splice(0)) await record(entry);
      await collect();
    },
    async watch(entry, signal = AbortSignal.abort()) {
      running.leave(entry, { flush: false });
      if (!signal.aborted) await once(signal, "abort");
      if (!running.has(entry.key)) return null;
      await sleep(graceMs, undefined, { ref: false });
      return record(entry);
    },
    async erase({ session_id }) {
      const key = erasureKey(session_id);
      await record({ key, kind: "erasure", locality: "local", name: "chat", outcome: "succeeded", session_id });
      await database.emptyJournal({});
      return null;
    },
    async forget({ session_id }) {
      if (!(await contents.hasAnyOf(session_id))) return null;
      const key = forgettingKey(session_id) + randomUUID();
      return append(
        { key, kind: "erasure", locality: "local", name: "memory", outcome: "succeeded", session_id },
        async () => erasingContentsOf(session_id),
      );
    },
    async verify(_input, signal) {
      await collect();
      return inTurn(() => verify(table, chain, contents, signal));
    },
  };
}
