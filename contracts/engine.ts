import { z } from "zod";
import { defineRoute, done } from "./route.ts";
import { engineStatus } from "./system.ts";

export const engineRoutes = {
  status: defineRoute({
    method: "GET",
    path: "/engine",
    summary: "Loaded models, work in flight, speed, and the prompt cache with its recent misses",
    access: "owner",
    response: engineStatus,
  }),
  unload: defineRoute({
    method: "DELETE",
    path: "/engine/models/:id",
    summary: "Unload a model, once its answers under way have ended",
    access: "manage-models",
    response: done,
  }),
  clearCache: defineRoute({
    method: "DELETE",
    path: "/engine/cache",
    summary: "Forget cached prompts, in memory and on disk",
    access: "owner",
    query: z.object({ model: z.string().optional() }),
    response: done,
  }),
  metrics: defineRoute({
    method: "GET",
    path: "/metrics",
    summary: "The engine's figures, in Prometheus's text format",
    access: "models",
  }),
};
