import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { migrate } from "drizzle-orm/libsql/migrator";
import { drizzle } from "drizzle-orm/libsql/sqlite3";
import type { Host } from "../../contracts/host/index.ts";
import { packageFile } from "../installation.ts";

export function openDatabase(path: string): Host["database"] & { migrated: Promise<void>; close(): void } {
  const client = createClient({ url: pathToFileURL(path).href });
  const migrated = (async () => {
    await client.executeMultiple("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;");
    await migrate(drizzle(client), { migrationsFolder: packageFile("migrations", "database") });
  })();
  return {
    migrated,
    async run({ statements }) {
      await migrated;
      const results = await client.batch(statements.map(({ sql, params }) => ({ sql, args: params })));
      return results.map(({ rows }) => rows.map((row) => Array.from(row)));
    },
    close: () => client.close(),
  };
}
