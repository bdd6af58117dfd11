import { z } from "zod";
import { jsonObject } from "./model-port.ts";
import { defineRoute, done } from "./route.ts";

export const residentModel = z.object({
  id: z.string(),
  device: z.string().describe("cpu, metal, cuda or vulkan"),
  context_size: z.int(),
  active_requests: z.int(),
  expires_at: z.iso.datetime().nullish().describe("When it is unloaded if no request comes; null is never"),
});
export type ResidentModel = z.infer<typeof residentModel>;

export const health = z.object({
  status: z.enum(["starting", "ready"]),
  version: z.string().optional(),
  resident_models: z.array(residentModel),
});

export const systemRoutes = {
  health: defineRoute({ method: "GET", path: "/health", summary: "Is Roost up?", access: "public", response: health }),
  openapi: defineRoute({
    method: "GET",
    path: "/openapi.json",
    summary: "This API as an OpenAPI document",
    access: "public",
    response: jsonObject,
  }),
  shutdown: defineRoute({
    method: "POST",
    path: "/shutdown",
    summary: "Stop the server; unfinished turns go on at the next start",
    access: "owner",
    response: done,
    status: 202,
  }),
};
