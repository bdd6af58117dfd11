/** Peers speak TLS 1.3, and each end pins the other's certificate. Who may do what is for the worker to say. */
import { hostname } from "node:os";
import type { Host } from "../../contracts/host/index.ts";
import type { PeersCapability } from "../../contracts/host/peers.ts";
import type { HomeLayout } from "../home/layout.ts";
import type { Serving } from "../plugins/runner.ts";
import { callPeer } from "./call.ts";
import type { Responder } from "./discovery/index.ts";
import { type Identity, loadIdentity } from "./identity.ts";
import { Listener } from "./listener.ts";

export interface PeersOptions {
  secrets: Host["secrets"];
  home: HomeLayout;
  record: Host["activity"]["record"];
  worker: Promise<Serving>;
}

export function openPeers({ secrets, home, record, worker }: PeersOptions): PeersCapability & { close(): void } {
  let loading: Promise<Identity> | undefined;
  // A keychain that is locked now may be open at the next call.
  const identity = (): Promise<Identity> =>
    (loading ??= loadIdentity(secrets).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
  const listener = new Listener(worker);
  let responder: Promise<Responder> | undefined;

  async function openResponder(key: string): Promise<Responder> {
    const { Responder, consentOf } = await import("./discovery/index.ts");
    return new Responder(consentOf(home, record), key, () => listener.bound());
  }

  function closeResponder(): void {
    void responder?.then((one) => one.close());
    responder = undefined;
  }

  return {
    identity: async () => ({ key: (await identity()).fingerprint, hostname: hostname() }),
    async listen({ addresses, known, discovery }) {
      const own = await identity();
      const states = await listener.listen(own, addresses, known);
      if (discovery && addresses[0]) responder ??= openResponder(own.fingerprint);
      else closeResponder();
      await (await responder)?.review();
      return states;
    },
    async search() {
      const { search, consentOf } = await import("./discovery/index.ts");
      return search(consentOf(home, record));
    },
    hangUp: async ({ key }) => listener.hangUp((caller) => caller === key),
    async *call(input, signal) {
      yield* callPeer(await identity(), input, signal);
    },
    close() {
      closeResponder();
      listener.close();
    },
  };
}
