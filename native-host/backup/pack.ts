/** Turns a copy of the home into an archive. */
import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { RoostError } from "../../contracts/errors.ts";
import { flush } from "../files/disk.ts";
import { readManifest } from "../home/format.ts";
import type { HomeLayout } from "../home/layout.ts";
import { version } from "../installation.ts";
import { faultOf } from "../storage/damage.ts";
import { openFile } from "../storage/sqlite.ts";
import { heldKey, openArchive, protectArchive } from "../vault/index.ts";
import { belongs, layoutAt, nameOf } from "./contents.ts";
import { archiveFormat } from "./format.ts";
import { dumpObjects, type ObjectName, objectsListedIn } from "./objects.ts";
import { readArchive } from "./read.ts";
import { walk } from "./walk.ts";
import { archiveOf } from "./write.ts";

export interface Packing {
  home: HomeLayout;
  /** The copy is `home` in this folder. */
  stage: string;
  file: string;
  created_at: string;
  unlessEmpty: boolean;
  /** Whether `objects` in the stage is filled already. */
  dumped: boolean;
  secrets?: Record<string, { value: string }>;
}

export interface Packed {
  chats: number;
  left_out: string[];
}

/** Roost fills these by itself, also in a home that nobody has used. */
const fillsItself = /^(sqlite_|__drizzle|search_|activity|passes$|access_policy$|heartbeat|triggers$|memory_consolid)/;

async function survey(database: string): Promise<{ objects: ObjectName[]; isEmpty: boolean }> {
  const fault = await faultOf({ store: "database", file: database }, "whole");
  if (fault) throw new RoostError("conflict", `The database is damaged (${fault}). Run \`roost doctor\`.`);
  using client = openFile(database);
  const column = async (sql: string): Promise<string[]> => (await client.execute(sql)).rows.map((row) => `${row[0]}`);
  const objects = await objectsListedIn(client);
  let isEmpty = objects.filter(({ binding }) => binding === "AGENTS").length <= 1;
  for (const table of await column("SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'agents'")) {
    isEmpty &&= fillsItself.test(table) || (await column(`SELECT 1 FROM "${table}" LIMIT 1`)).length === 0;
  }
  await client.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  return { objects, isEmpty };
}

/** Resolves with null for an empty home that need not be backed up. */
export async function pack({
  home,
  stage,
  file,
  created_at,
  unlessEmpty,
  dumped,
  secrets,
}: Packing): Promise<Packed | null> {
  if (existsSync(home.keys) && !heldKey()) throw new RoostError("forbidden", "This home is locked. Unlock it first.");
  const copy = layoutAt(join(stage, "home"));
  const { objects, isEmpty } = await survey(copy.database);
  if (isEmpty && unlessEmpty) return null;
  const left_out = dumped ? [] : await dumpObjects(copy.objects, join(stage, "objects"), objects);

  const journal = `${nameOf("database")}-wal`;
  const files = walk(copy.root, "", (path) => path === nameOf("objects") || path === journal)
    .filter(({ path }) => belongs(path))
    .map(({ path, stats }) => ({ path: `home/${path}`, stats }));
  const dumps = [...walk(stage, "objects").filter(({ stats }) => stats.isFile())];
  const packed = { chats: dumps.filter(({ path }) => path.startsWith("objects/SESSIONS/")).length, left_out };
  const format = readManifest(copy)?.format ?? 0;
  const about = { archive: archiveFormat, format, version, home: home.root, created_at, secrets: !!secrets, ...packed };
  const texts = secrets ? { [`home/${nameOf("secrets")}`]: JSON.stringify(secrets) } : {};

  const partial = `${file}.partial`;
  try {
    const archive = protectArchive(home, archiveOf(about, stage, [...files, ...dumps], texts));
    await pipeline(archive, createWriteStream(partial, { mode: 0o600, flush: true }));
    // Nobody tries a backup until it is needed.
    await readArchive((await openArchive(partial, async () => heldKey() as Uint8Array)).plain);
    await rename(partial, file);
    await flush(dirname(file));
  } finally {
    await rm(partial, { force: true });
  }
  return packed;
}
