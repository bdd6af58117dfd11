import { parse as parseCookies } from "cookie";
import { RoostError } from "../../contracts/errors.ts";
import { digest } from "../../core/ids.ts";
import type { Caller } from "../../platform/http/endpoint.ts";
import type { Gate } from "../../platform/http/router.ts";
import type { Platform } from "../../platform/index.ts";
import { holdsPass } from "./passes.ts";

const loopbackHost = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export const gate: Gate = async (request, access, platform) => {
  checkExposure(request);
  if (access === "public") return { kind: "guest" };
  const caller = await identify(request, platform);
  if (access !== "models" && caller.kind !== "owner") {
    throw new RoostError(
      "unauthorized",
      "This needs the owner's token. Send the contents of the file `token` in Roost's home as `Authorization: Bearer`, or sign a browser in with `roost ui`.",
    );
  }
  return caller;
};

/** Keeps web pages out: one whose name was pointed at this machine, and one that calls from elsewhere. */
function checkExposure({ headers, method }: Request): void {
  const host = headers.get("host") ?? "";
  if (!loopbackHost.test(host)) {
    throw new RoostError("forbidden", `Roost does not answer to the host "${host}". Use localhost or 127.0.0.1.`);
  }
  const origin = headers.get("origin");
  // A browser sends no Origin when a page embeds a script or an image, but it does say where the page is.
  const embedded =
    ["cross-site", "same-site"].includes(headers.get("sec-fetch-site") ?? "") &&
    !(method === "GET" && headers.get("sec-fetch-dest") === "document");
  if (origin === null ? embedded : origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    throw new RoostError("forbidden", `Pages from ${origin ?? "other sites"} may not call Roost. Use Roost's own UI.`);
  }
}

async function identify(request: Request, platform: Platform): Promise<Caller> {
  const { token } = await platform.host.system.identity({});
  const { headers } = request;
  for (const offered of [/^bearer\s+(\S+)/i.exec(headers.get("authorization") ?? "")?.[1], headers.get("x-api-key")]) {
    // Comparing digests reveals nothing of the token through timing.
    if (offered && (await digest(offered)) === (await digest(token))) return { kind: "owner", through: "token" };
  }
  const cookie = await readCookie(request, platform);
  if (cookie && (await holdsPass(platform, "cookie", cookie))) return { kind: "owner", through: "cookie" };
  return { kind: "guest" };
}

/** Cookies ignore ports, so the name tells apart two homes that are served side by side. */
export async function cookieName({ host }: Platform): Promise<string> {
  return `roost_${(await host.system.identity({})).home_id.slice(0, 8)}`;
}

export async function readCookie({ headers }: Request, platform: Platform): Promise<string | undefined> {
  const header = headers.get("cookie");
  return header ? parseCookies(header)[await cookieName(platform)] : undefined;
}
