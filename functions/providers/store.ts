import { eq } from "drizzle-orm";
import type { Attribution } from "../../contracts/activity.ts";
import { RoostError } from "../../contracts/errors.ts";
import { type NewProvider, type Provider, providerDefaults } from "../../contracts/providers.ts";
import { exit } from "../../platform/exit.ts";
import type { Platform } from "../../platform/index.ts";
import type { Account } from "./exchange.ts";
import { catalogTable, modelSettingsTable, providerTable } from "./tables.ts";
import { vendors } from "./vendors.ts";

const originOf = ({ base_url }: { base_url: string }): string => new URL(base_url).origin;

/** A key is filed under its host, so no edit, race or crash can pair it with another. */
const secretOf = (provider: Provider): { name: string } => ({ name: `providers/${provider.id}/${originOf(provider)}` });

export function listProviders({ database }: Platform): Promise<Provider[]> {
  return database.select().from(providerTable).orderBy(providerTable.id);
}

export function findProvider({ database }: Platform, id: string): Promise<Provider | undefined> {
  return database.select().from(providerTable).where(eq(providerTable.id, id)).get();
}

export async function accountOf(platform: Platform, provider: Provider, attribution: Attribution): Promise<Account> {
  const key = (provider.has_key && (await platform.host.secrets.get(secretOf(provider)))) || undefined;
  return { provider, key, exit: exit(platform, attribution) };
}

export async function addProvider(platform: Platform, { api_key, ...given }: NewProvider): Promise<Provider> {
  const provider = {
    ...providerDefaults,
    ...complete(given),
    has_key: !!api_key,
    created_at: new Date().toISOString(),
  };
  if (!(await findProvider(platform, provider.id)) && (await platform.models.holdsPrefix(provider.id))) {
    throw new RoostError("conflict", `A peer or a pool is called "${provider.id}" already. Choose another id.`);
  }
  const added = await platform.database.insert(providerTable).values(provider).onConflictDoNothing().returning();
  if (added.length === 0) {
    throw new RoostError("conflict", `There is already a provider "${provider.id}". Edit it, or choose another id.`);
  }
  try {
    if (api_key) await platform.host.secrets.set({ ...secretOf(provider), value: api_key });
  } catch (error) {
    await removeProvider(platform, provider);
    throw error;
  }
  return provider;
}

type Essentials = Pick<Provider, "id" | "vendor" | "protocol" | "base_url">;

/** Fills in what the vendor implies. A vendor is also known by its address. */
function complete<Given extends NewProvider>({ vendor: named, ...given }: Given): Omit<Given, "vendor"> & Essentials {
  const address = given.base_url && originOf({ base_url: given.base_url });
  const vendor = vendors.find((row) => (named === undefined ? originOf(row) === address : row.id === named));
  if (named !== undefined && !vendor) {
    const known = vendors.map(({ id }) => id).join(", ");
    throw new RoostError("invalid_request", `vendor: Use one of ${known}, or give a protocol and a base_url.`, {
      param: "vendor",
    });
  }
  function required<Name extends "id" | "protocol" | "base_url">(param: Name): Provider[Name] {
    const value = (given as Partial<Essentials>)[param] ?? vendor?.[param];
    if (value) return value as Provider[Name];
    throw new RoostError("invalid_request", `${param}: This field is required unless a vendor is named.`, { param });
  }
  const essentials = { id: required("id"), protocol: required("protocol"), base_url: required("base_url") };
  return { ...given, ...essentials, vendor: vendor?.id ?? null };
}

/** An undefined key stays as it is, and an empty one is removed. */
export async function changeProvider(
  { database, host }: Platform,
  before: Provider,
  { api_key, ...fields }: Omit<NewProvider, "id" | "vendor">,
): Promise<Provider> {
  const after = { ...before, ...fields, has_key: api_key === undefined ? before.has_key : api_key !== "" };
  const moved = originOf(after) !== originOf(before);
  if (moved && before.has_key && api_key === undefined) {
    throw new RoostError(
      "invalid_request",
      `api_key: The stored key is only ever sent to ${originOf(before)}. Give the key for ${originOf(after)}, or an empty one.`,
      { param: "api_key" },
    );
  }
  if (api_key) await host.secrets.set({ ...secretOf(after), value: api_key });
  const relist = api_key !== undefined || after.base_url !== before.base_url || after.protocol !== before.protocol;
  await database.batch([
    database.update(providerTable).set(after).where(eq(providerTable.id, after.id)),
    ...(relist ? [database.delete(catalogTable).where(eq(catalogTable.provider_id, after.id))] : []),
  ]);
  if (moved || api_key === "") await host.secrets.remove(secretOf(before));
  return after;
}

export async function removeProvider({ database, host }: Platform, provider: Provider): Promise<void> {
  await host.secrets.remove(secretOf(provider));
  await database.batch([
    database.delete(providerTable).where(eq(providerTable.id, provider.id)),
    database.delete(catalogTable).where(eq(catalogTable.provider_id, provider.id)),
    database.delete(modelSettingsTable).where(eq(modelSettingsTable.provider_id, provider.id)),
  ]);
}
