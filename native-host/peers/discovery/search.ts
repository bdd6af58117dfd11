import { setTimeout as sleep } from "node:timers/promises";
import { RoostError } from "../../../contracts/errors.ts";
import type { Sighting } from "../../../contracts/peers.ts";
import { partsOf } from "../address.ts";
import type { Consent } from "./consent.ts";
import { join, type Link, links } from "./link.ts";
import { service, sightingsIn } from "./records.ts";

/** A machine answers at most once a second. */
const patienceMs = 1500;
const mostOnLink = 100;

async function searchOn(link: Link): Promise<Sighting[]> {
  const mdns = await join(link).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new RoostError(
      "unavailable",
      `Roost cannot search the network of ${link.address}: ${code ?? message}. Another program may hold UDP port 5353 for itself.`,
    );
  });
  const seen = new Map<string, Sighting>();
  mdns.on("response", ({ answers, additionals }, { address: sender }) => {
    for (const one of link.holds(sender) ? sightingsIn([...answers, ...additionals]) : []) {
      // An answer must not send Roost to any machine but a neighbour.
      if (link.holds(partsOf(one.address).host) && seen.size < mostOnLink) seen.set(JSON.stringify(one), one);
    }
  });
  mdns.query(service, "PTR");
  await sleep(patienceMs);
  mdns.destroy();
  return [...seen.values()];
}

/** Asks once on each network. What comes back is hearsay until TLS has proved the key. */
export async function search({ record }: Consent): Promise<Sighting[]> {
  const all = links();
  await record(`search from ${all.map(({ address }) => address).join(", ") || "no network"}`);
  const found = (await Promise.all(all.map(searchOn))).flat();
  return [...new Map(found.map((one) => [JSON.stringify(one), one])).values()];
}
