import { once } from "node:events";
import { type AddressInfo, BlockList, createServer, isIPv6 } from "node:net";
import { RoostError } from "../../contracts/errors.ts";
import type { Host } from "../../contracts/host/index.ts";

export const ownAddress = "127.0.0.1";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

/** How workerd spells the addresses that stand for all of this machine's, loopback included. */
const wildcards: Record<string, string> = { "0.0.0.0": "0.0.0.0", "::": "*" };

export const isLoopback = (address: string): boolean => loopback.check(address, isIPv6(address) ? "ipv6" : "ipv4");

/** Local commands always reach Roost at 127.0.0.1, so one particular other address takes a second socket. */
export function socketAddresses(address: string, port: number): [main: string, second?: string] {
  if (address === ownAddress || address in wildcards) return [`${wildcards[address] ?? address}:${port}`];
  return [`${ownAddress}:${port}`, `${isIPv6(address) ? `[${address}]` : address}:${port}`];
}

/** Two sockets must share their port, so it cannot be left to each to pick one. */
export async function choosePort(address: string, port: number): Promise<number> {
  if (socketAddresses(address, port).length === 1) return port;
  const probe = createServer().listen(0, address);
  await once(probe, "listening").catch((error: NodeJS.ErrnoException) => {
    throw new RoostError(
      "invalid_request",
      `This machine cannot listen on ${address} (${error.code}). Give --host one of its own addresses, or 0.0.0.0 for all.`,
    );
  });
  const free = (probe.address() as AddressInfo).port;
  await once(probe.close(), "close");
  return port || free;
}

export async function requireAccessKey(database: Host["database"], address: string): Promise<void> {
  const sql = "SELECT 1 FROM access_keys WHERE expires_at IS NULL OR expires_at > ? LIMIT 1";
  const [keys] = await database.run({ statements: [{ sql, params: [new Date().toISOString()] }] });
  if (keys?.length) return;
  throw new RoostError(
    "forbidden",
    `Roost listens on ${address} only once there is an access key. Make one with \`roost keys create NAME\`, or leave out --host.`,
  );
}
