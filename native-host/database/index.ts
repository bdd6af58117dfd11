import { pathToFileURL } from "node:url";
import { type Client, createClient } from "@libsql/client/sqlite3";
import { migrate } from "drizzle-orm/libsql/migrator";
import { drizzle } from "drizzle-orm/libsql/sqlite3";
import { runOn } from "../../contracts/host/database.ts";
import type { Host } from "../../contracts/host/index.ts";
import { packageFile } from "../installation.ts";
import { databaseKey } from "../vault/key.ts";

export type OpenDatabase = Host["database"] & {
  migrated: Promise<void>;
  close(): void;
};

/** A deployment's libSQL server. */
export interface ServerAddress {
  url: string;
  authToken: string;
}

/** Migrates once `prepared` resolves. A server keeps its journal itself, and refuses a checkpoint. */
export function openOn(client: Client, prepared: Promise<void>): OpenDatabase {
  const migrated = prepared.then(() =>
    migrate(drizzle(client), { migrationsFolder: packageFile("migrations", "database") }),
  );
  return {
    migrated,
    run: ({ statements }) => migrated.then(() => runOn(client, statements)),
    emptyJournal: async () => null,
    close: () => client.close(),
  };
}

export function openDatabase(path: string): OpenDatabase {
  // The driver is synchronous, so a second connection would gain nothing, and would lack the settings below.
  const client = createClient({ url: pathToFileURL(path).href, concurrency: 1, encryptionKey: databaseKey() });
  // Without secure_delete, what was erased stays readable in the file.
  const settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;";
  return {
    ...openOn(client, client.executeMultiple(settings)),
    emptyJournal: () => client.executeMultiple("PRAGMA wal_checkpoint(TRUNCATE);").then(() => null),
  };
}
