import { isEncrypted, deviceRoutes as routes } from "../../contracts/devices.ts";
import { handle, ok } from "../../platform/http/endpoint.ts";
import { setCookie } from "./cookie.ts";
import { deviceOrigins } from "./device-origins.ts";
import { listDevices, makeCode, signOutDevice, spendCode, useDevice } from "./devices.ts";

// The web app is not served to a stranger, so it cannot be what says this.
const spentPage = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Roost</title>
<main style="font-family: system-ui; margin: 3rem 1.5rem">
<h1>That code was used or has expired</h1>
<p>Show a new one on Roost's Access page, or with <code>roost ui --phone</code>.</p>
</main>`;

const toApp = (headers: Record<string, string> = {}): Response =>
  new Response(null, { status: 303, headers: { location: "/ui/", ...headers } });

export const deviceEndpoints = [
  handle(routes.list, async ({ platform }) => ({ data: await listDevices(platform) })),
  handle(routes.origins, async ({ platform }) => ({ data: await deviceOrigins(platform) })),
  handle(routes.code, ({ platform, body }) => makeCode(platform, body)),
  handle(routes.signIn, async ({ platform, request, query }) => {
    // A scanner may look at a link before it opens it.
    if (request.method === "HEAD") return toApp();
    const before = await useDevice(platform, request);
    const pass = await spendCode(platform, request, query.code);
    if (!pass) {
      const headers = { "content-type": "text/html; charset=utf-8" };
      return before ? toApp() : new Response(spentPage, { status: 401, headers });
    }
    if (before) await signOutDevice(platform, before);
    // A link from a camera app can count as another site's, and a strict cookie would then not reach the app's page.
    const options = { secure: isEncrypted(pass.origin), sameSite: "lax" } as const;
    return toApp(await setCookie(platform, pass.secret, pass.expires, options));
  }),
  handle(routes.signOut, ({ platform, params }) => signOutDevice(platform, params.id).then(() => ok)),
];
