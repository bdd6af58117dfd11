/** Where a request comes from, and whether Roost answers there at all. */
import { isPrivateLine, loopbackName } from "../../contracts/deployment.ts";
import { RoostError } from "../../contracts/errors.ts";
import type { Platform } from "../../platform/index.ts";
import { allowsOrigin, readPolicy } from "./policy.ts";

export interface Provenance {
  /** The peer's address, if it is not known to be a program on this machine. */
  remote?: string;
  /** The origin of the allowed page or app that sent it, if that is not Roost's own. */
  page?: string;
}

const addressName = /^(\d{1,3}(\.\d{1,3}){3}|\[[\da-f:.]+\])$/;
const ownAddresses = ["127.0.0.1", "[::1]", "[::ffff:127.0.0.1]"];
const proxyHeaders = ["forwarded", "x-forwarded-for", "x-real-ip"];

const withoutPort = (authority: string): string => authority.replace(/:\d+$/, "");

/** Keeps web pages out: one whose name was pointed at this machine, and one that calls from elsewhere. */
export async function checkExposure(request: Request, platform: Platform): Promise<Provenance> {
  if (platform.deployment) return checkDeployed(request, platform);
  const { headers } = request;
  const host = (headers.get("host") ?? "").toLowerCase();
  const name = withoutPort(host);
  const exposed = async (): Promise<boolean> => (await platform.host.system.identity({})).network_address !== null;
  // DNS rebinding needs a name, so on a network any address will do.
  const answered =
    loopbackName.test(name) ||
    (addressName.test(name) && (await exposed())) ||
    (await readPolicy(platform)).allowed_hosts.includes(name);
  if (!answered) {
    throw new RoostError(
      "forbidden",
      `Roost does not answer to the host "${host}". Use its address, or have the owner allow the name on the Access page.`,
    );
  }

  // workerd takes this from the socket. Headers can only count against a caller.
  const peer = withoutPort(String(request.cf?.clientIp ?? "unknown"));
  const direct = loopbackName.test(name) && !proxyHeaders.some((header) => headers.has(header));
  const local = direct && (ownAddresses.includes(peer) || !(await exposed()));
  return { remote: local ? undefined : peer, page: await checkOrigin(request, `http://${host}`, platform) };
}

/** Cloudflare routes only a deployment's own names to it. The address is what a caller's requests are counted by. */
async function checkDeployed(request: Request, platform: Platform): Promise<Provenance> {
  const { origin } = new URL(request.url);
  if (!isPrivateLine(origin)) throw new RoostError("forbidden", "A deployment answers only over TLS. Use https.");
  const remote = request.headers.get("cf-connecting-ip") || "unknown";
  return { remote, page: await checkOrigin(request, origin, platform) };
}

async function checkOrigin({ headers, method }: Request, own: string, platform: Platform): Promise<string | undefined> {
  const origin = headers.get("origin");
  // A browser sends no Origin when a page embeds a script or an image, but it does say where the page is.
  const embedded =
    ["cross-site", "same-site"].includes(headers.get("sec-fetch-site") ?? "") &&
    !(method === "GET" && headers.get("sec-fetch-dest") === "document");
  if (origin === null ? !embedded : origin.toLowerCase() === own) return undefined;
  // Behind a TLS proxy, Roost's own pages have an allowed name and the other scheme.
  const proxied = origin?.toLowerCase() === own.replace("http:", "https:");
  if (proxied && (await readPolicy(platform)).allowed_hosts.includes(new URL(own).hostname)) return undefined;
  if (origin !== null && allowsOrigin(await readPolicy(platform), origin.toLowerCase())) return origin;
  throw new RoostError(
    "forbidden",
    `Pages from ${origin ?? "other sites"} may not call Roost. The owner can allow an origin on the Access page.`,
  );
}
