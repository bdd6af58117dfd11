/** Where a plugin's request may go: by the name that it asks for, and then by the addresses behind that name. */
import type { LookupAddress } from "node:dns";
import { RoostError } from "../../contracts/errors.ts";
import { isOrigin, soundsPrivate } from "../../contracts/plugin-manifest.ts";
import { isNear, nameOf, portOf, systemResolver } from "../network/addresses.ts";

/** The host in a grant that covers this address, if there is one. */
export function grantedHost(grant: string[], { origin, protocol, host }: URL): string | undefined {
  const wild = `${protocol}//*`;
  if (grant.includes(origin) && isOrigin(origin)) return origin;
  return grant.find((one) => one.startsWith(`${wild}.`) && host.endsWith(one.slice(wild.length)));
}

/** The only addresses to connect to, so that a second lookup cannot lead elsewhere. An ungranted name is not looked up. */
export async function addressesFor(
  url: URL,
  grant: string[],
  ownPort: number,
  resolve = systemResolver,
): Promise<LookupAddress[]> {
  const granted = grantedHost(grant, url);
  if (!granted) throw new RoostError("forbidden", `${url.origin} is not among the hosts that the plugin is granted.`);
  const addresses = await resolve(nameOf(url));
  if (!addresses.some(isNear)) return addresses;
  if (portOf(url) === ownPort) {
    throw new RoostError("forbidden", `${url.origin} is on Roost's own port, which no plugin may reach.`);
  }
  if (soundsPrivate(granted)) return addresses;
  throw new RoostError(
    "forbidden",
    `${url.origin} leads to this machine or its network. Such a host must be granted by its address, or by a local name.`,
  );
}

export interface Destination {
  url: URL;
  addresses: LookupAddress[];
}

/** With a relay, a granted `https://HOST/PATH` goes to `RELAY/HOST/PATH`. */
export async function destinationOf(
  asked: URL,
  grant: string[],
  ownPort: number,
  relay?: string,
): Promise<Destination> {
  if (!relay || !grantedHost(grant, asked)) return { url: asked, addresses: await addressesFor(asked, grant, ownPort) };
  const url = new URL(`${relay.replace(/\/$/, "")}/${asked.host}${asked.pathname}${asked.search}`);
  return { url, addresses: await addressesFor(url, [url.origin], ownPort) };
}
