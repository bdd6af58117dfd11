import { z } from "zod";
import { defineRoute, done } from "./route.ts";

export const trustRoutes = {
  createSignInLink: defineRoute({
    method: "POST",
    path: "/sign-in-links",
    summary: "Make a link that signs one browser in",
    access: "owner",
    response: z.object({ url: z.url(), expires_at: z.iso.datetime() }),
    status: 201,
  }),
  signIn: defineRoute({
    method: "GET",
    path: "/sign-in",
    summary: "Trade a link's code for a cookie and go to /ui, or to /ui?sign_in=expired",
    access: "public",
    query: z.object({ code: z.string() }),
    status: 303,
  }),
  signOut: defineRoute({
    method: "POST",
    path: "/sign-out",
    summary: "Sign this browser out",
    access: "owner",
    response: done,
  }),
};
