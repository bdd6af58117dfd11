/** Multicast DNS on one network that this machine is on. */
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import multicastDns, { type MulticastDNS } from "multicast-dns";
import { within } from "../../network/addresses.ts";

const group = "224.0.0.251";

export interface Link {
  /** This machine's. */
  address: string;
  /** Whether another address is on the same network. */
  holds(address: string): boolean;
}

/** A tunnel such as a tailnet's has a single address and no neighbours. */
export function links(): Link[] {
  return Object.values(networkInterfaces())
    .flatMap((all = []) => all)
    .flatMap(({ family, internal, address, cidr }) =>
      family === "IPv4" && !internal && cidr && !cidr.endsWith("/32") ? { address, holds: within([cidr]) } : [],
    );
}

/** Bound to the group's address, the socket takes nothing that is sent to this machine's own. */
export async function join({ address }: Link): Promise<MulticastDNS> {
  const mdns = multicastDns({ interface: address, bind: group }).on("error", () => {});
  await once(mdns, "ready").catch((error: unknown) => {
    mdns.destroy();
    throw error;
  });
  return mdns;
}

export const groupOrigin = `mdns://${group}`;
