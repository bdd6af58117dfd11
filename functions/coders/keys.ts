/** The access keys with which an agent's process reaches Roost. Each has one purpose, and none can run or read a chat. */
import type { Platform } from "../../platform/index.ts";
import { createKey, listKeys, revokeKey } from "../trust/index.ts";

const scopes = ["models", "providers", "mcp"] as const;

const nameOf = (coder: string): string => `Coding agent ${coder}`;
const secretOf = (coder: string, scope: string): { name: string } => ({ name: `coder:${coder}:key:${scope}` });

/** One that the owner has revoked stays so, until they turn its use off and on. */
export async function keyFor(platform: Platform, coder: string, scope: (typeof scopes)[number]): Promise<string> {
  const { secrets } = platform.host;
  const kept = await secrets.get(secretOf(coder, scope));
  if (kept) return kept;
  const { key } = await createKey(platform, {
    name: nameOf(coder),
    scopes: [scope],
    requests_per_minute: null,
    expires_at: null,
  });
  await secrets.set({ ...secretOf(coder, scope), value: key });
  return key;
}

export async function revokeKeysOf(platform: Platform, coder: string): Promise<void> {
  for (const scope of scopes) await platform.host.secrets.remove(secretOf(coder, scope));
  for (const { id, name } of await listKeys(platform)) if (name === nameOf(coder)) await revokeKey(platform, id);
}
