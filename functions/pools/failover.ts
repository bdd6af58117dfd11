/** One call through a pool. It moves to the next member for as long as the caller has had nothing of an answer. */
import type { Attribution } from "../../contracts/activity.ts";
import { type ErrorCode, RoostError, toRoostError } from "../../contracts/errors.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import type { Platform } from "../../platform/index.ts";
import type { Model } from "../../platform/models.ts";
import { checkLater, noteHealth, noteRecovery } from "./health.ts";
import { conversationOf, keepOn, occupy, ranking } from "./places.ts";
import type { PoolRow } from "./tables.ts";

/** The request's own fault, or the owner's word on it, which another member would not change. */
const final: ErrorCode[] = [
  "invalid_request",
  "context_overflow",
  "body_too_large",
  "privacy_review",
  "privacy_blocked",
  "cancelled",
];
/** These say nothing of the member's health. */
const passing: ErrorCode[] = ["rate_limited", "budget_exceeded"];

/** Resolves with the failure if the next member is to be tried, and throws it otherwise. */
async function judge(platform: Platform, member: string, thrown: unknown, signal: AbortSignal): Promise<RoostError> {
  signal.throwIfAborted();
  const error = toRoostError(thrown);
  if (final.includes(error.code) || [400, 413, 422].includes(error.details?.provider_status ?? 0)) throw error;
  if (!passing.includes(error.code)) await noteHealth(platform, member, error.message);
  return error;
}

const noneAnswered = ({ name }: PoolRow, failures: RoostError[]): RoostError =>
  new RoostError(
    "unavailable",
    `No member of the pool ${name} answered. ${failures.map(({ message }) => message).join(" ")}`,
  );

async function settleOn(platform: Platform, pool: PoolRow, conversation: string, member: string): Promise<void> {
  await keepOn(platform, pool, conversation, member);
  await noteRecovery(platform, member);
  await checkLater(platform);
}

export async function* generate(
  platform: Platform,
  pool: PoolRow,
  request: ModelRequest,
  signal: AbortSignal,
  attribution: Attribution,
): AsyncGenerator<ModelChunk> {
  const conversation = await conversationOf(request);
  const failures: RoostError[] = [];
  let started = false;
  for (const member of (await ranking(platform, pool, conversation))()) {
    const release = occupy(member);
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), pool.first_token_seconds * 1000);
    let settled: Promise<void> | undefined;
    try {
      const model = await platform.models.find(member, attribution);
      for await (const chunk of model.generate(
        { ...request, model: model.id },
        AbortSignal.any([signal, silence.signal]),
      )) {
        if (chunk.type === "start" && started) continue;
        started = true;
        if (chunk.type !== "start") {
          clearTimeout(timer);
          // The first token does not wait for the disk, and a lost place costs only a cold prompt.
          settled ??= settleOn(platform, pool, conversation, member).catch(() => {});
        }
        if (chunk.type === "finish") await settled;
        yield chunk;
      }
      return;
    } catch (thrown) {
      await settled;
      const late =
        silence.signal.aborted &&
        new RoostError("provider_timeout", `${member} wrote nothing in ${pool.first_token_seconds} seconds.`);
      const error = await judge(platform, member, late || thrown, signal);
      if (settled) throw error;
      failures.push(error);
    } finally {
      clearTimeout(timer);
      release();
    }
  }
  throw noneAnswered(pool, failures);
}

/** For a call that is answered once, and has no cache to stay with. */
export async function onAny<Result>(
  platform: Platform,
  pool: PoolRow,
  signal: AbortSignal,
  attribution: Attribution,
  call: (model: Model) => Promise<Result>,
): Promise<Result> {
  const failures: RoostError[] = [];
  for (const member of (await ranking(platform, pool))()) {
    const release = occupy(member);
    try {
      const result = await call(await platform.models.find(member, attribution));
      await noteRecovery(platform, member);
      return result;
    } catch (thrown) {
      failures.push(await judge(platform, member, thrown, signal));
    } finally {
      release();
    }
  }
  throw noneAnswered(pool, failures);
}
