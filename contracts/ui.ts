import { defineRoute } from "./route.ts";

export const uiRoutes = {
  root: defineRoute({ method: "GET", path: "/", summary: "Leads to the web app", access: "public", status: 302 }),
  start: defineRoute({ method: "GET", path: "/ui", summary: "The web app", access: "public" }),
  file: defineRoute({
    method: "GET",
    path: "/ui/:path+",
    summary: "A page or a file of the web app",
    access: "public",
  }),
};
