import { eq } from "drizzle-orm";
import type { Provider } from "../../contracts/providers.ts";
import type { Platform } from "../../platform/index.ts";
import { providerTable } from "./tables.ts";

const secretName = (id: string): { name: string } => ({ name: `providers/${id}` });

export function listProviders({ database }: Platform): Promise<Provider[]> {
  return database.select().from(providerTable).orderBy(providerTable.id);
}

export function findProvider({ database }: Platform, id: string): Promise<Provider | undefined> {
  return database.select().from(providerTable).where(eq(providerTable.id, id)).get();
}

/** An undefined key stays as it is, and an empty one is removed. */
export async function saveProvider({ database, host }: Platform, draft: Provider, key?: string): Promise<Provider> {
  const provider = { ...draft, has_key: key === undefined ? draft.has_key : key !== "" };
  if (key) await host.secrets.set({ ...secretName(provider.id), value: key });
  await database.insert(providerTable).values(provider).onConflictDoUpdate({ target: providerTable.id, set: provider });
  if (key === "") await host.secrets.remove(secretName(provider.id));
  return provider;
}

export async function removeProvider({ database, host }: Platform, id: string): Promise<void> {
  await host.secrets.remove(secretName(id));
  await database.delete(providerTable).where(eq(providerTable.id, id));
}

export async function keyOf({ host }: Platform, { id, has_key }: Provider): Promise<string | undefined> {
  return has_key ? ((await host.secrets.get(secretName(id))) ?? undefined) : undefined;
}
