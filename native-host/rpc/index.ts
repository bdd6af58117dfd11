import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Logger } from "pino";
import { parseInput, RoostError, toRoostError } from "../../contracts/errors.ts";
import { type Frame, type Host, hostMethods, hostSecretHeader } from "../../contracts/host/index.ts";
import type { Methods } from "../../contracts/host/method.ts";
import { removeHostile } from "../files/remove-hostile.ts";

export interface RpcServer {
  socketPath: string;
  /** New at each start, and kept in memory only. */
  secret: string;
  close(): Promise<void>;
}

type Implementation = (input: unknown, signal: AbortSignal) => Promise<unknown> | AsyncIterable<unknown>;

/** Shared, since making one for each call means taking a stack trace. */
const hungUp = AbortSignal.abort().reason;

/** `key` names the socket's folder, so that a start clears what a killed host left there. */
export async function serveRpc(host: Host, key: string, log: Logger): Promise<RpcServer> {
  // A socket's path holds about 100 bytes, which neither the home nor TMPDIR is sure to leave.
  const folder = join("/tmp", `roost-${createHash("sha256").update(key).digest("hex").slice(0, 16)}`);
  // It also holds each sandbox's /tmp.
  if (existsSync(folder)) await removeHostile(folder);
  mkdirSync(folder, { mode: 0o700 });
  const socketPath = join(folder, "host.sock");
  const secret = randomBytes(32).toString("hex");

  // Closing an idle connection would race with workerd reusing it.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (holdsSecret(request, secret)) {
      void answer(host, request, response, log);
    } else {
      response.writeHead(403).end();
    }
  });
  await once(server.listen(socketPath), "listening");
  return {
    socketPath,
    secret,
    close() {
      server.close().closeAllConnections();
      // A sandbox may still be writing there. The next start removes what is left.
      return removeHostile(folder).catch(() => {});
    },
  };
}

export function holdsSecret({ headers }: IncomingMessage, secret: string): boolean {
  const offered = Buffer.from(String(headers[hostSecretHeader]));
  return offered.length === secret.length && timingSafeEqual(offered, Buffer.from(secret));
}

export async function answer(
  host: Host,
  request: IncomingMessage,
  response: ServerResponse,
  log: Logger,
): Promise<void> {
  const hangUp = new AbortController();
  response.once("close", () => hangUp.abort(hungUp));
  const line = (frame: Frame): string => `${JSON.stringify(frame)}\n`;
  try {
    const [capability = "", name = ""] = (request.url ?? "").slice(1).split(".");
    const method = (hostMethods as Record<string, Methods>)[capability]?.[name];
    if (!method) throw new RoostError("not_found", `The host has no method ${request.url}.`);
    const methods = host[capability as keyof Host] as Record<string, Implementation>;
    const result = methods[name]?.(parseInput(method.input, await json(request)), hangUp.signal);
    if ("chunk" in method) {
      response.flushHeaders();
      for await (const value of result as AsyncIterable<unknown>) {
        if (!response.write(line({ value }))) await once(response, "drain", { signal: hangUp.signal });
      }
      response.end(line({ end: true }));
    } else {
      response.end(line({ value: await result }) + line({ end: true }));
    }
  } catch (thrown) {
    const error = toRoostError(thrown);
    if (error.code === "internal") log.error({ method: request.url, err: thrown }, "host method failed");
    response.end(line({ error: error.toJSON() }));
  }
}
