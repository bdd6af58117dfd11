import useSWR, { type SWRResponse } from "swr";
import type { RoostError } from "../../contracts/errors.ts";
import { type Pairing, type Peer, peerRoutes } from "../../contracts/peers.ts";
import { api } from "../server/api.ts";

export const usePeers = (): SWRResponse<Peer[], RoostError> =>
  useSWR(["peers", "list"], async () => (await api.call(peerRoutes.list, {})).data);

export const usePairing = (): SWRResponse<Pairing, RoostError> =>
  useSWR(["peers", "self"], () => api.call(peerRoutes.pairing, {}));
