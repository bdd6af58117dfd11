/** What one Roost may ask of another, as `POST /VERB` over TLS. The answer is in the host's frames. */
import { z } from "zod";
import { RoostError } from "./errors.ts";
import { embeddingRequest, embeddings, modelChunk, modelRequest, tokenCount } from "./model-port.ts";
import { offer, peer } from "./peers.ts";
import { messageText } from "./session-messages.ts";

const self = peer.pick({ name: true, addresses: true });
const conversation = z.object({ agent_id: z.string().max(200), conversation: z.string().min(1).max(200) });
const key = z.string().min(1).max(200);

/** A count below zero would be taken off the owner's usage. */
const answerChunk = modelChunk.refine(
  (chunk) => chunk.type !== "finish" || Object.values(chunk.usage).every((tokens) => tokens >= 0),
);

export const longestWaitMs = 60_000;

export const peerCalls = {
  /** The only call that a stranger may make. */
  pair: { input: self.extend({ secret: z.string().max(100) }), chunk: self },
  /** With `wait`, a machine that is not approved yet is kept waiting for up to `longestWaitMs`. */
  hello: {
    input: self.pick({ addresses: true }).extend({ wait: z.boolean() }),
    chunk: z.object({ paired: z.boolean(), offer }),
  },
  leave: { input: z.object({}), chunk: z.null() },
  generate: { input: modelRequest, chunk: answerChunk },
  count: { input: modelRequest, chunk: tokenCount },
  embed: { input: embeddingRequest, chunk: embeddings },
  /** Gives an agent a message and follows its answer. A repeated key only follows it again, from its start. */
  ask: {
    input: conversation.extend({
      key,
      text: messageText,
      from: z
        .object({ name: z.string().max(200), hops: z.int().min(1) })
        .optional()
        .describe("The agent that wrote it"),
    }),
    chunk: answerChunk,
  },
  cancel: { input: conversation.extend({ key }), chunk: z.null() },
};
export type Verb = keyof typeof peerCalls;
export type PeerInput<Name extends Verb> = z.output<(typeof peerCalls)[Name]["input"]>;
export type PeerChunk<Name extends Verb> = z.output<(typeof peerCalls)[Name]["chunk"]>;

/** `unauthorized` says that the pairing is over, and `forbidden` only that this call is not granted. */
export const notPaired = (): RoostError =>
  new RoostError("unauthorized", "That machine is not paired with this one, or no longer. Pair again with a new code.");
