import { lookup } from "mrmime";
import { RoostError } from "../../contracts/errors.ts";
import { uiRoutes as routes } from "../../contracts/ui.ts";
import { defineFeature } from "../../platform/feature.ts";
import { handle } from "../../platform/http/endpoint.ts";
import type { Platform } from "../../platform/index.ts";

// Whatever a model writes, the page runs no script but its own and loads nothing from elsewhere.
const contentSecurityPolicy = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** A path with no file ending is a page of the app, which routes in the browser. */
async function serve({ assets }: Platform, path: string): Promise<Response> {
  const type = lookup(path);
  const file = type ? path : "index.html";
  const found = await assets.fetch(`http://assets/ui/${file.split("/").map(encodeURIComponent).join("/")}`);
  if (!found.ok) throw new RoostError("not_found", `The web app has no file ${file}. Reload the page.`);
  return new Response(found.body, {
    headers: {
      "content-type": type ?? "text/html; charset=utf-8",
      // Vite names each file in assets/ after its content.
      "cache-control": file.startsWith("assets/") ? "public, max-age=31536000, immutable" : "no-cache",
      "content-security-policy": contentSecurityPolicy,
      "referrer-policy": "same-origin",
    },
  });
}

export const ui = defineFeature({
  routes: [
    handle(routes.root, async () => new Response(null, { status: 302, headers: { location: "/ui/" } })),
    handle(routes.start, ({ platform }) => serve(platform, "")),
    handle(routes.file, ({ platform, params }) => serve(platform, params.path)),
  ],
});
