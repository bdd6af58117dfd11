/** The host's methods on a port, for a deployment. Whoever has the token has this machine. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as plain, type RequestListener, type Server } from "node:http";
import { createServer as secure } from "node:https";
import type { AddressInfo } from "node:net";
import type { Hosting } from "../../contracts/deployment.ts";
import { RoostError } from "../../contracts/errors.ts";
import { holdsSecret } from "../rpc/index.ts";
import { isLoopback } from "../workerd/listening.ts";

export interface Listening extends Pick<Hosting, "cert" | "key"> {
  address: string;
  port: number;
}

const largestCallMegabytes = 100;
const mostConnections = 4096;
const heartbeatMs = 15_000;
// A proxy closes an idle connection sooner than this, so it never reuses one that is being closed.
const patience = { headersTimeout: 10_000, requestTimeout: 120_000, keepAliveTimeout: 1_000_000 };

/** Checks what it is given, and listens only later. */
export function createEndpoint({ address, cert, key }: Listening): Server {
  const options = { ...patience, connectionsCheckingInterval: 2000 };
  if (!cert && !key && isLoopback(address)) return plain(options);
  if (!cert || !key) {
    throw new RoostError(
      "invalid_request",
      "The host takes calls only over TLS. Give --cert and --key, or leave it on loopback with a tunnel in front.",
    );
  }
  try {
    return secure({ ...options, handshakeTimeout: 10_000, cert: readFileSync(cert), key: readFileSync(key) });
  } catch (error) {
    const cause = (error as Error).message;
    throw new RoostError(
      "invalid_request",
      `The certificate cannot be used (${cause}). Give two PEM files that match.`,
    );
  }
}

/** Resolves with the port. */
export async function listen(
  server: Server,
  { address, port }: Listening,
  token: string,
  answer: RequestListener,
): Promise<number> {
  server.maxConnections = mostConnections;
  server.on("request", (request, response) => {
    const refuse = (status: number): void => void response.writeHead(status, { connection: "close" }).end();
    if (!holdsSecret(request, token)) return refuse(403);
    if (request.method !== "POST") return refuse(405);
    if (!request.headers["content-length"]) return refuse(411);
    if (Number(request.headers["content-length"]) > largestCallMegabytes * 2 ** 20) return refuse(413);
    // A worker may wait for the headers of only six requests at once, and a proxy gives up on a silent answer.
    response.writeHead(200, { "content-type": "application/x-ndjson", "cache-control": "no-store, no-transform" });
    response.flushHeaders();
    const heartbeat = setInterval(() => response.writableEnded || response.write(" "), heartbeatMs);
    response.once("close", () => clearInterval(heartbeat));
    answer(request, response);
  });
  await once(server.listen(port, address), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new RoostError("conflict", `The host cannot listen on ${address}, port ${port} (${code}). Choose another.`);
  });
  return (server.address() as AddressInfo).port;
}
