/** Answers a peer's call, if it is paired and has been granted that. */
import { parseInput, RoostError, toRoostError } from "../../contracts/errors.ts";
import type { Frame } from "../../contracts/host/index.ts";
import type { ModelRequest } from "../../contracts/model-port.ts";
import { notPaired, type PeerChunk, type PeerInput, peerCalls, type Verb } from "../../contracts/peer-calls.ts";
import { type Peer, peerLimits } from "../../contracts/peers.ts";
import { digest } from "../../core/ids.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model } from "../../platform/models.ts";
import { countRequest } from "../trust/index.ts";
import { spendCode } from "./code.ts";
import { hearLeaving } from "./grants.ts";
import { hearGreeting } from "./greet.ts";
import { hearAsking } from "./pair.ts";
import { findPeer } from "./store.ts";
import { answerVisit, cancelVisit } from "./visits.ts";

type Answerer<Name extends Verb> = (
  platform: Platform,
  peer: Peer,
  input: PeerInput<Name>,
  signal: AbortSignal,
) => Promise<PeerChunk<Name>> | AsyncIterable<PeerChunk<Name>>;

/** Only a local one, so that no peer spends the owner's money or reaches a third machine. */
async function modelFor(platform: Platform, peer: Peer, asked: string): Promise<Model> {
  if (!peer.grant.models) throw new RoostError("forbidden", "Its owner has not let this machine use its models.");
  const { id } = await platform.host.models.find({ id: asked });
  return platform.models.find(id, { caller: peer.id, purpose: "peer" });
}

/** Each caller there has a prompt cache of its own here, and none decides what stays loaded. */
async function asOwn({ id }: Peer, request: ModelRequest): Promise<ModelRequest> {
  const key = request.cache?.key && (await digest(`${id} ${request.cache.key}`));
  return {
    ...request,
    caller: `${id} ${request.caller ?? ""}`,
    cache: request.cache && { key },
    keep_alive_seconds: undefined,
  };
}

const answerers: { [Name in Exclude<Verb, "pair">]: Answerer<Name> } = {
  hello: hearGreeting,
  leave: hearLeaving,
  async *generate(platform, peer, request, signal) {
    yield* (await modelFor(platform, peer, request.model)).generate(await asOwn(peer, request), signal);
  },
  count: async (platform, peer, request, signal) =>
    (await modelFor(platform, peer, request.model)).countTokens(await asOwn(peer, request), signal),
  embed: async (platform, peer, request, signal) =>
    (await modelFor(platform, peer, request.model)).embed({ ...request, keep_alive_seconds: undefined }, signal),
  ask: answerVisit,
  cancel: cancelVisit,
};

interface Heard {
  key: string;
  verb: string;
  body: unknown;
  signal: AbortSignal;
}

async function* answer(platform: Platform, { key, verb, body, signal }: Heard): AsyncGenerator<unknown> {
  const peer = await findPeer(platform, "key", key);
  countRequest(peer?.id ?? "strangers", peerLimits.requestsPerMinute, new Headers());
  const record = (): Promise<unknown> =>
    platform.record({
      kind: "request",
      locality: "cloud",
      name: `peer ${peer?.name ?? key}`,
      outcome: "sent",
      purpose: "answer",
      caller: peer?.id,
      detail: verb,
    });
  if (verb === "pair") {
    const input = parseInput(peerCalls.pair.input, body);
    await spendCode(platform, input.secret, key);
    await record();
    return yield await hearAsking(platform, key, input);
  }
  if (!peer || peer.state === "ended") throw notPaired();
  if (!Object.hasOwn(answerers, verb))
    throw new RoostError("not_found", "Its Roost does not know this call. Update it.");
  if (peer.state === "asking" && verb !== "hello" && verb !== "leave")
    throw new RoostError("forbidden", "Its owner has not approved this machine yet.");
  await record();
  const name = verb as keyof typeof answerers;
  const result = (answerers[name] as Answerer<Verb>)(platform, peer, parseInput(peerCalls[name].input, body), signal);
  if (Symbol.asyncIterator in result) yield* result;
  else yield await result;
}

export async function* hear(platform: Platform, heard: Heard): AsyncGenerator<Frame> {
  try {
    for await (const value of answer(platform, heard)) yield { value };
  } catch (thrown) {
    const error = toRoostError(thrown);
    if (error.code !== "internal" || heard.signal.aborted) throw error;
    // Its text may name what is none of a peer's business.
    console.error(thrown);
    throw new RoostError("internal", "It failed there. That machine's log says why.");
  }
  yield { end: true };
}
