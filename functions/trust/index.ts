import { serialize } from "cookie";
import { trustRoutes as routes } from "../../contracts/trust.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";
import { cookieName, readCookie } from "./gate.ts";
import { issuePass, spendPass } from "./passes.ts";

export { gate } from "./gate.ts";

async function setCookie(platform: Platform, secret: string, expires: Date): Promise<Record<string, string>> {
  return {
    "set-cookie": serialize(await cookieName(platform), secret, {
      httpOnly: true,
      sameSite: "strict",
      path: "/",
      expires,
    }),
  };
}

export const trust = defineFeature({
  routes: [
    handle(routes.createSignInLink, async ({ platform, request }) => {
      const { secret, expires } = await issuePass(platform, "link");
      return {
        url: new URL(`${routes.signIn.path}?code=${secret}`, request.url).href,
        expires_at: expires.toISOString(),
      };
    }),
    handle(routes.signIn, async ({ platform, query }) => {
      if (!(await spendPass(platform, "link", query.code))) {
        return new Response(null, { status: 303, headers: { location: "/ui/?sign_in=expired" } });
      }
      const { secret, expires } = await issuePass(platform, "cookie");
      return new Response(null, {
        status: 303,
        headers: { location: "/ui/", ...(await setCookie(platform, secret, expires)) },
      });
    }),
    handle(routes.signOut, async ({ platform, request }) => {
      await spendPass(platform, "cookie", (await readCookie(request, platform)) ?? "");
      return Response.json(ok, { headers: await setCookie(platform, "", new Date(0)) });
    }),
  ],
});
