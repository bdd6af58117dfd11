import { eq } from "drizzle-orm";
import type { Coder, CoderChange } from "../../contracts/coders.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Platform } from "../../platform/index.ts";
import { revokeKeysOf } from "./keys.ts";
import { known } from "./known.ts";
import { coderTable as table } from "./tables.ts";

const secretOf = (id: string): { name: string } => ({ name: `coder:${id}:env` });

export async function listCoders({ database, host }: Platform): Promise<Coder[]> {
  const rows = new Map((await database.select().from(table).orderBy(table.id)).map((row) => [row.id, row]));
  const coders = [...new Set([...known.keys(), ...rows.keys()])].map((id) => {
    const { name = id, command = "", args = [], install = null } = known.get(id) ?? {};
    const usual = { name, command, args, roost_models: false, roost_tools: false };
    return { id, ...usual, ...rows.get(id)?.settings, known: known.has(id), install, env: rows.get(id)?.env ?? [] };
  });
  const { paths } = await host.coders.look({ commands: coders.map(({ command }) => command) });
  return coders.map((coder, at) => ({ ...coder, path: paths[at] ?? null }));
}

export async function requireCoder(platform: Platform, id: string): Promise<Coder> {
  const all = await listCoders(platform);
  const coder = all.find((one) => one.id === id);
  if (coder) return coder;
  const ids = all.map((one) => one.id).join(", ");
  throw new RoostError("not_found", `There is no coding agent "${id}". There are: ${ids}.`, { param: "backend" });
}

export async function requireInstalled(platform: Platform, id: string): Promise<Coder> {
  const coder = await requireCoder(platform, id);
  if (coder.path) return coder;
  const advice = coder.install ? `Install it with \`${coder.install}\`` : "Install it";
  throw new RoostError(
    "not_found",
    `${coder.name} is not installed: Roost finds no "${coder.command}" on its PATH. ${advice}, or give its whole path.`,
    { param: "backend" },
  );
}

export async function variablesOf(
  { host }: Platform,
  { id, env }: Pick<Coder, "id" | "env">,
): Promise<Record<string, string>> {
  return env[0] ? JSON.parse((await host.secrets.get(secretOf(id))) ?? "{}") : {};
}

export async function saveCoder(
  platform: Platform,
  id: string,
  { env: given, ...change }: CoderChange,
): Promise<Coder> {
  const { database, host } = platform;
  const row = await database.select().from(table).where(eq(table.id, id)).get();
  const settings = { ...row?.settings, ...change };
  const usual = known.get(id);
  if (settings.roost_models && usual && !usual.point) {
    const why = `${usual.name} speaks none of Roost's model APIs, so it runs only on its own account.`;
    throw new RoostError("invalid_request", why, { param: "roost_models" });
  }
  let env = row?.env ?? [];
  if (given) {
    const all = Object.entries({ ...(await variablesOf(platform, { id, env })), ...given });
    const kept = all.filter(([, value]) => value !== null);
    await host.secrets.set({ ...secretOf(id), value: JSON.stringify(Object.fromEntries(kept)) });
    env = kept.map(([name]) => name);
  }
  const turnsOff = (["roost_models", "roost_tools"] as const).some((use) => row?.settings[use] && !settings[use]);
  if (turnsOff) await revokeKeysOf(platform, id);
  await database
    .insert(table)
    .values({ id, settings, env })
    .onConflictDoUpdate({ target: table.id, set: { settings, env } });
  return requireCoder(platform, id);
}

export async function removeCoder(platform: Platform, id: string): Promise<void> {
  await platform.host.coders.retire({ coder: id });
  await revokeKeysOf(platform, id);
  await platform.host.secrets.remove(secretOf(id));
  await platform.database.delete(table).where(eq(table.id, id));
}
