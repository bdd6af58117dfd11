/** One WebSocket in place of a stream for each chat, since a browser opens only six HTTP connections to a server. */
import { z } from "zod";
import type { ErrorDetail } from "./errors.ts";
import { defineRoute } from "./route.ts";
import type { SessionEvent } from "./session-events.ts";

export const topic = z.enum([
  "sessions",
  "inbox",
  "memory",
  "triggers",
  "tasks",
  "teams",
  "extensions",
  "knowledge",
  "channels",
  "desktop",
  "terminals",
  "peers",
  "pools",
  "devices",
]);
export type Topic = z.infer<typeof topic>;

/** `key` is the client's own name for one following. */
export const liveRequest = z.union([
  z.object({ key: z.int(), session_id: z.string(), after: z.int().min(0) }),
  z.object({ key: z.int(), stop: z.literal(true) }),
]);
export type LiveRequest = z.infer<typeof liveRequest>;

export type LiveNews =
  | { key: number; events: SessionEvent[] }
  | { key: number; error: ErrorDetail }
  /** These lists may differ from what the client last fetched. The first one comes as the socket opens. */
  | { changed: Topic[] };

export const liveRoutes = {
  socket: defineRoute({
    method: "GET",
    path: "/live",
    summary: "A WebSocket that follows several chats, and says when a list such as the inbox has changed",
    access: "agents",
    status: 101,
  }),
};
