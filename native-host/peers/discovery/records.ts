/** All that a Roost says of itself, in DNS-SD's records: an address, a port and the start of its key. */
import type { ResponsePacket } from "multicast-dns";
import { keyPrefixOf, type Sighting, sighting } from "../../../contracts/peers.ts";
import { partsOf } from "../address.ts";

type Answer = ResponsePacket["answers"][number];

export const service = "_roost._tcp.local";
const ttl = 120;

export function recordsOf(key: string, address: string): Answer[] {
  const { host, port } = partsOf(address);
  const prefix = keyPrefixOf(key);
  // Names ignore case, which a key does not, and must not be the machine's own.
  const label = `${Buffer.from(prefix, "base64url").toString("hex")}-${port}`;
  const [instance, target] = [`${label}.${service}`, `${label}.local`];
  return [
    { type: "PTR", name: service, ttl, data: instance },
    { type: "SRV", name: instance, ttl, data: { port, target } },
    { type: "TXT", name: instance, ttl, data: [`key=${prefix}`] },
    { type: "A", name: target, ttl, data: host },
  ];
}

/** Anyone on the network may have sent these. */
export function sightingsIn(records: Answer[]): Sighting[] {
  return records.flatMap((srv) => {
    if (srv.type !== "SRV" || !srv.name.endsWith(`.${service}`)) return [];
    const [host] = records.flatMap((one) => (one.type === "A" && one.name === srv.data.target ? one.data : []));
    const texts = records.flatMap((one) => (one.type === "TXT" && one.name === srv.name ? one.data : [])).map(String);
    const key_prefix = texts.find((text) => text.startsWith("key="))?.slice(4);
    return (host && sighting.safeParse({ key_prefix, address: `${host}:${srv.data.port}` }).data) || [];
  });
}
