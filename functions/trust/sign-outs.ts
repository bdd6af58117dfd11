import type { Platform } from "../../platform/index.ts";
import { readCookie } from "./cookie.ts";
import { gate } from "./gate.ts";

/** For a socket, which passes the gate only as it opens. Rejects as soon as its browser is signed out. */
export async function watchSignOut(platform: Platform, request: Request, closed: AbortSignal): Promise<void> {
  const keyed = ["authorization", "x-api-key"].some((name) => request.headers.has(name));
  if (keyed || !(await readCookie(request, platform))) return;
  for await (const changed of platform.host.bulletin.follow({}, closed)) {
    if (changed.includes("devices")) await gate(request, "owner", platform, new Headers());
  }
}
