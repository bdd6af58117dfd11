/** Peers speak TLS 1.3, and each end pins the other's certificate. Who may do what is for the worker to say. */
import { hostname } from "node:os";
import type { Host } from "../../contracts/host/index.ts";
import type { PeersCapability } from "../../contracts/host/peers.ts";
import type { Serving } from "../plugins/runner.ts";
import { callPeer } from "./call.ts";
import { type Identity, loadIdentity } from "./identity.ts";
import { Listener } from "./listener.ts";

export interface PeersOptions {
  secrets: Host["secrets"];
  worker: Promise<Serving>;
}

export function openPeers({ secrets, worker }: PeersOptions): PeersCapability & { close(): void } {
  let loading: Promise<Identity> | undefined;
  // A keychain that is locked now may be open at the next call.
  const identity = (): Promise<Identity> =>
    (loading ??= loadIdentity(secrets).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
  const listener = new Listener(worker);
  return {
    identity: async () => ({ key: (await identity()).fingerprint, hostname: hostname() }),
    listen: async ({ addresses, known }) => listener.listen(await identity(), addresses, known),
    hangUp: async ({ key }) => listener.hangUp((caller) => caller === key),
    async *call(input, signal) {
      yield* callPeer(await identity(), input, signal);
    },
    close: () => listener.close(),
  };
}
