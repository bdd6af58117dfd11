import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, type TLSSocket } from "node:tls";
import { RoostError } from "../../contracts/errors.ts";
import type { PeersCapability } from "../../contracts/host/peers.ts";
import { partsOf } from "./address.ts";
import { fingerprintOf, type Identity } from "./identity.ts";

const connectMs = 5000;
/** A peer writes something each second, even while it has nothing to say. */
const silenceMs = 20_000;

const reasons: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ECONNRESET: "it hung up",
  EHOSTUNREACH: "no machine has that address",
  ENETUNREACH: "this machine is not on that network",
  ENOTFOUND: "that name is unknown",
};

async function connectTo(address: string, { tls }: Identity, key: string): Promise<TLSSocket> {
  const socket = connect({ ...partsOf(address), ...tls }).on("error", () => {});
  try {
    await once(socket, "secureConnect", { signal: AbortSignal.timeout(connectMs) });
    const certificate = socket.getPeerX509Certificate();
    if (certificate && fingerprintOf(certificate) === key) return socket.setNoDelay();
    throw new Error("a machine with another key answered, and was sent nothing");
  } catch (error) {
    socket.destroy();
    const { name, code, message } = error as NodeJS.ErrnoException;
    throw new Error(`${address}: ${name === "AbortError" ? "no answer" : (reasons[code ?? ""] ?? code ?? message)}`);
  }
}

/** The first address at which the key answers. */
async function reach(addresses: string[], identity: Identity, key: string): Promise<TLSSocket> {
  const attempts = addresses.map((address) => connectTo(address, identity, key));
  const first = await Promise.any(attempts).catch(({ errors }: AggregateError) => {
    throw new RoostError("unavailable", errors.map((error: Error) => error.message).join("; "));
  });
  for (const attempt of attempts)
    attempt.then(
      (socket) => socket === first || socket.destroy(),
      () => {},
    );
  return first;
}

export async function* callPeer(
  identity: Identity,
  { addresses, key, verb, body }: Parameters<PeersCapability["call"]>[0],
  signal?: AbortSignal,
): AsyncGenerator<string> {
  const socket = await reach(addresses, identity, key);
  socket.setTimeout(silenceMs, () => socket.destroy());
  try {
    const sent = request({ method: "POST", path: `/${verb}`, createConnection: () => socket, signal });
    const [answer] = (await once(sent.on("error", () => {}).end(body), "response")) as [IncomingMessage];
    yield* answer.setEncoding("utf8");
  } catch {
    throw new RoostError("unavailable", "the connection was cut");
  } finally {
    socket.destroy();
  }
}
