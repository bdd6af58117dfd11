import { parse as parseCookies, type SerializeOptions, serialize } from "cookie";
import type { Platform } from "../../platform/index.ts";

/** Cookies ignore ports, so the name tells apart two homes that are served side by side. */
async function cookieName({ host }: Platform): Promise<string> {
  return `roost_${(await host.system.identity({})).home_id.slice(0, 8)}`;
}

export async function readCookie({ headers }: Request, platform: Platform): Promise<string | undefined> {
  const header = headers.get("cookie");
  return header ? parseCookies(header)[await cookieName(platform)] : undefined;
}

export async function setCookie(
  platform: Platform,
  secret: string,
  expires: Date,
  more: Pick<SerializeOptions, "secure" | "sameSite"> = {},
): Promise<Record<string, string>> {
  const options = {
    httpOnly: true,
    secure: !!platform.deployment,
    sameSite: "strict",
    path: "/",
    expires,
    ...more,
  } as const;
  return { "set-cookie": serialize(await cookieName(platform), secret, options) };
}
