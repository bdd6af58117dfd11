import type { AccessPolicy } from "../../contracts/trust.ts";
import type { Platform } from "../../platform/index.ts";
import { policyTable } from "./tables.ts";

const defaults: AccessPolicy = { allowed_origins: [], allowed_hosts: [], requests_per_minute: 600 };

export async function readPolicy({ database }: Platform): Promise<AccessPolicy> {
  const { id: _id, ...policy } = (await database.select().from(policyTable).get()) ?? { id: 0, ...defaults };
  return policy;
}

export async function changePolicy({ database }: Platform, wanted: Partial<AccessPolicy>): Promise<void> {
  const { allowed_origins: origins, allowed_hosts: hosts } = wanted;
  const change = {
    id: 0,
    ...wanted,
    ...(origins && { allowed_origins: [...new Set(origins.map(asBrowsersSendIt))] }),
    ...(hosts && { allowed_hosts: [...new Set(hosts)] }),
  };
  await database
    .insert(policyTable)
    .values({ ...defaults, ...change })
    .onConflictDoUpdate({ target: policyTable.id, set: change });
}

function asBrowsersSendIt(origin: string): string {
  if (origin.endsWith("://")) return `${origin}*`;
  return (/^https?:/.test(origin) && URL.parse(origin)?.origin) || origin.replace(/\/$/, "");
}

/** An app such as VS Code makes up a host for each view, so its whole scheme can be allowed. */
export function allowsOrigin({ allowed_origins }: AccessPolicy, origin: string): boolean {
  return allowed_origins.some((allowed) =>
    allowed.endsWith("://*") ? origin.startsWith(allowed.slice(0, -1)) : origin === allowed,
  );
}
