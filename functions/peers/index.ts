/** Other Roosts that this one is paired with: their models and agents here, and this one's there. */
import { peerRoutes as routes } from "../../contracts/peers.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { lineStream } from "../../platform/http/streams.ts";
import { cancelJob, cancelThere, peerAgents, tellToCancel } from "./backend.ts";
import { makeCode } from "./code.ts";
import { approvePeer, changePeer, removePeer, suspendAfterRestore, withdrawAgent } from "./grants.ts";
import { greet, pairedPeers } from "./greet.ts";
import { hear } from "./hear.ts";
import { peerModels } from "./models.ts";
import { listNearby } from "./nearby.ts";
import { approvalJob, askToPair, awaitApproval } from "./pair.ts";
import { admit, configure, showSelf } from "./self.ts";
import { dropLapsed, listPeers, requirePeer } from "./store.ts";
import { forgetVisit, setUpVisit, visitRights } from "./visits.ts";

export const peers = defineFeature({
  routes: [
    handle(routes.pairing, ({ platform }) => showSelf(platform)),
    handle(routes.configure, ({ platform, body }) => configure(platform, body)),
    handle(routes.code, ({ platform }) => makeCode(platform)),
    handle(routes.nearby, async ({ platform }) => ({ data: await listNearby(platform) })),
    handle(routes.ask, ({ platform, body, signal }) => askToPair(platform, body, signal)),
    handle(routes.list, async ({ platform }) => {
      await pairedPeers(platform);
      return { data: await listPeers(platform) };
    }),
    handle(routes.show, ({ platform, params }) => requirePeer(platform, params.id)),
    handle(routes.approve, async ({ platform, params, body }) =>
      approvePeer(platform, await requirePeer(platform, params.id), body),
    ),
    handle(routes.change, async ({ platform, params, body }) =>
      changePeer(platform, await requirePeer(platform, params.id), body),
    ),
    handle(routes.check, async ({ platform, params, signal }) => {
      const peer = await requirePeer(platform, params.id);
      return peer.addresses[0] && peer.state !== "asking" ? greet(platform, peer, { signal }) : peer;
    }),
    handle(routes.remove, async ({ platform, params }) => {
      await removePeer(platform, await requirePeer(platform, params.id));
      return ok;
    }),
    handle(routes.hear, async ({ platform, params, body, signal }) =>
      lineStream(hear(platform, { ...params, body, signal }), (error) => ({ error })),
    ),
  ],
  models: peerModels,
  backend: peerAgents,
  rights: visitRights,
  setUpTurn: setUpVisit,
  sessionNews: cancelThere,
  longJobs: { [approvalJob]: awaitApproval, [cancelJob]: tellToCancel },
  woken: admit,
  restored: suspendAfterRestore,
  housekeeping: dropLapsed,
  sessionErased: forgetVisit,
  agentRemoved: withdrawAgent,
});
