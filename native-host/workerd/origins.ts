import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";

/** Where other machines reach a Roost that listens on `address`. A browser cannot open a link-local IPv6 one. */
export function networkOrigins(address: string | null, port: number): string[] {
  const own = Object.values(networkInterfaces())
    .flatMap((all = []) => all)
    .filter(({ internal, scopeid }) => !internal && !scopeid)
    .map((one) => one.address);
  const [v4, v6] = [own.filter((one) => !isIPv6(one)), own.filter(isIPv6)];
  const served = address === "0.0.0.0" ? v4 : address === "::" ? [...v4, ...v6] : address ? [address] : [];
  return served.map((one) => new URL(`http://${isIPv6(one) ? `[${one}]` : one}:${port}`).origin);
}
