/** A pairing code says where its machine is and which key it has, and holds a secret that is good once. */
import { and, eq, gt, isNull, lte, or } from "drizzle-orm";
import { invalidField, RoostError } from "../../contracts/errors.ts";
import { peerAddress, peerLimits } from "../../contracts/peers.ts";
import { digest } from "../../core/ids.ts";
import type { Platform } from "../../platform/index.ts";
import { showSelf } from "./self.ts";
import { approvalMs } from "./store.ts";
import { codeTable as codes } from "./tables.ts";

export async function makeCode(platform: Platform): Promise<{ code: string; expires_at: string }> {
  const { database } = platform;
  const { key, listening } = await showSelf(platform);
  const addresses = listening.flatMap(({ address, error }) => (error ? [] : address));
  if (!addresses[0]) {
    throw new RoostError(
      "conflict",
      "This machine listens for peers on no address. Name one with `roost peers listen ADDRESS`.",
    );
  }
  const secret = crypto.getRandomValues(new Uint8Array(15)).toBase64({ alphabet: "base64url" });
  const expires_at = Date.now() + approvalMs;
  await database.batch([
    database.delete(codes).where(lte(codes.expires_at, Date.now())),
    database.insert(codes).values({ digest: await digest(secret), expires_at }),
  ]);
  return { code: `roost:${addresses.join(",")}/${key}/${secret}`, expires_at: new Date(expires_at).toISOString() };
}

/** It may have been wrapped or quoted on its way. */
export function readCode(given: string): { addresses: string[]; key: string; secret: string } {
  const [, where, key, secret] = /roost:([^/]+)\/([\w-]{43})\/([\w-]{20})/.exec(given.replace(/\s/g, "")) ?? [];
  const addresses = peerAddress.array().max(peerLimits.addresses).safeParse(where?.split(",")).data;
  if (addresses && key && secret) return { addresses, key, secret };
  throw invalidField(
    "code",
    "That is not a whole pairing code. It begins with roost:, and `roost peers invite` makes one on the other machine.",
  );
}

/** The machine that has used a code may use it again, as it does when the answer was lost. */
export async function spendCode({ database }: Platform, secret: string, key: string): Promise<void> {
  const good = and(
    eq(codes.digest, await digest(secret)),
    gt(codes.expires_at, Date.now()),
    or(isNull(codes.used_by), eq(codes.used_by, key)),
  );
  const [spent] = await database.update(codes).set({ used_by: key }).where(good).returning();
  if (!spent) throw new RoostError("forbidden", "That code has expired or has been used. Make a new one.");
}

export async function voidCodesOf({ database }: Platform, key: string): Promise<void> {
  await database.delete(codes).where(eq(codes.used_by, key));
}
