import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import { RoostError } from "../../contracts/errors.ts";
import { notPaired } from "../../contracts/peer-calls.ts";
import { peerLimits, peerRoutes } from "../../contracts/peers.ts";
import type { Serving } from "../plugins/runner.ts";
import { requestFor } from "../workerd/call.ts";

const strangerBytes = 4096;

function refusalOf(known: boolean, verb: string | undefined, bytes: number): RoostError | undefined {
  if (!known && verb !== "pair") return notPaired();
  if (!verb) return new RoostError("not_found", "A peer's call is POST /VERB.");
  const most = known ? peerLimits.megabytes * 2 ** 20 : strangerBytes;
  return bytes <= most
    ? undefined
    : new RoostError("body_too_large", `A call states its length, of at most ${most} bytes.`);
}

/** Hands the worker a call's verb and body, under the key that TLS has proved. Nothing else of it goes on. */
export function passOn(
  { url, token }: Serving,
  { key, known }: { key: string; known: boolean },
  call: IncomingMessage,
  answer: ServerResponse,
): void {
  const verb = /^\/([a-z]+)$/.exec(call.url ?? "")?.[1];
  const bytes = Number(call.headers["content-length"]);
  const error = refusalOf(known, verb, bytes);
  // A caller that is cut off while it sends would take the refusal for a bad connection.
  if (error) return void call.resume().once("end", () => answer.end(`${JSON.stringify({ error })}\n`));

  const path = peerRoutes.hear.path.replace(":key/:verb", `${key}/${verb}`);
  const headers = { authorization: `Bearer ${token}`, "content-length": bytes };
  const inner = requestFor(url)(url + path, { method: "POST", headers, agent: false }, (frames) =>
    pipeline(frames, answer, () => {}),
  );
  inner.on("error", () => answer.destroy());
  answer.once("close", () => inner.destroy());
  call.pipe(inner);
}
