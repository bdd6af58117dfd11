/** Where a device may sign in: only at an address or a name that the owner has had Roost serve. */
import { noOrigin } from "../../contracts/devices.ts";
import { invalidField, RoostError } from "../../contracts/errors.ts";
import type { Platform } from "../../platform/index.ts";
import { readPolicy } from "./policy.ts";

/** Roost cannot see a proxy, so each allowed name is offered as one's, and also as its own if it serves a network. */
export async function deviceOrigins(platform: Platform): Promise<string[]> {
  const [served, { allowed_hosts }] = await Promise.all([platform.host.system.origins({}), readPolicy(platform)]);
  if (platform.deployment) return served;
  const port = served[0] && (new URL(served[0]).port || "80");
  const named = allowed_hosts.flatMap((name) => [`https://${name}`, ...(port ? [`http://${name}:${port}`] : [])]);
  return [...new Set([...served, ...named.flatMap((origin) => URL.parse(origin)?.origin ?? [])])];
}

/** A proxy may have any port. */
export async function chooseOrigin(platform: Platform, wanted: string | undefined): Promise<string> {
  const offered = await deviceOrigins(platform);
  if (!offered[0]) throw new RoostError("conflict", noOrigin);
  const { origin, hostname } = new URL(wanted ?? offered[0]);
  if (offered.includes(origin) || (await readPolicy(platform)).allowed_hosts.includes(hostname)) return origin;
  throw invalidField(
    "origin",
    `Roost does not serve ${origin}. Allow its name on the Access page, or choose from ${offered.join(", ")}.`,
  );
}
