/** Which member a request goes to. */
import { and, count, eq, gt, lt } from "drizzle-orm";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { digest } from "../../core/ids.ts";
import type { Platform } from "../../platform/index.ts";
import { healthOf } from "./health.ts";
import { type PoolRow, placeTable as places } from "./tables.ts";

const activeMs = 3_600_000;
const keptMs = 30 * 86_400_000;

/** A client that names no conversation is known by how it opens, up to its first question. */
export function conversationOf({ cache, caller, messages, raw }: ModelRequest): Promise<string> {
  const opening = messages.slice(0, messages.findIndex(({ role }) => role === "user") + 1);
  return digest(JSON.stringify([caller, cache?.key ?? (raw ? raw.prompt.slice(0, 256) : opening)]));
}

export async function chatsOn({ database }: Platform, { name }: PoolRow): Promise<Map<string, number>> {
  const rows = await database
    .select({ member: places.member, chats: count() })
    .from(places)
    .where(and(eq(places.pool, name), gt(places.used_at, Date.now() - activeMs)))
    .groupBy(places.member);
  return new Map(rows.map(({ member, chats }) => [member, chats]));
}

/** The calls under way on each member. It is only a hint, so it need not outlast a restart. */
const busy = new Map<string, number>();

/** Counts a call until what it returns is called. */
export function occupy(member: string): () => void {
  const add = (calls: number): void => void busy.set(member, (busy.get(member) ?? 0) + calls);
  add(1);
  return () => add(-1);
}

/** In the order in which to try them: those that are well, and among those the warm one, then the least busy. */
export async function ranking(platform: Platform, pool: PoolRow, conversation?: string): Promise<() => string[]> {
  const own = and(eq(places.pool, pool.name), eq(places.conversation, conversation ?? ""));
  const [place, chats, health] = await Promise.all([
    platform.database.select().from(places).where(own).get(),
    chatsOn(platform, pool),
    healthOf(platform, pool.members),
  ]);
  const costs = [
    (member: string) => Number(Boolean(health.get(member)?.error)),
    (member: string) => Number(member !== place?.member),
    (member: string) => busy.get(member) ?? 0,
    (member: string) => chats.get(member) ?? 0,
  ];
  // Asked with no wait before `occupy`, so that requests which come together see each other.
  return () => pool.members.toSorted((a, b) => costs.map((cost) => cost(a) - cost(b)).find(Boolean) ?? 0);
}

export async function keepOn(
  { database }: Platform,
  { name: pool }: PoolRow,
  conversation: string,
  member: string,
): Promise<void> {
  const place = { member, used_at: Date.now() };
  await database
    .insert(places)
    .values({ pool, conversation, ...place })
    .onConflictDoUpdate({ target: [places.pool, places.conversation], set: place });
}

export async function forgetOldPlaces({ database }: Platform): Promise<void> {
  await database.delete(places).where(lt(places.used_at, Date.now() - keptMs));
}
