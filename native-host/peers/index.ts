import { type PeersCapability, peerMethods } from "../../contracts/host/peers.ts";
import { lazyClosable } from "../rpc/lazy.ts";
import type { PeersOptions } from "./open.ts";

export function createPeers(options: PeersOptions): PeersCapability & { close(): Promise<void> } {
  return lazyClosable(peerMethods, () => import("./open.ts").then(({ openPeers }) => openPeers(options)));
}
