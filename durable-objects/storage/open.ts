import { type DrizzleSqliteDODatabase, drizzle } from "drizzle-orm/durable-sqlite";
import { migrate } from "drizzle-orm/durable-sqlite/migrator";

/** Opens an object's SQLite, and holds every request back until its migrations have run. */
export function openStorage(
  state: DurableObjectState,
  migrations: Parameters<typeof migrate>[1],
  opened: () => void = () => {},
): DrizzleSqliteDODatabase {
  const database = drizzle(state.storage);
  void state.blockConcurrencyWhile(() => migrate(database, migrations).then(opened));
  return database;
}
