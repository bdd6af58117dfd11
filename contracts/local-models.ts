import { z } from "zod";
import { errorDetail } from "./errors.ts";
import { defineRoute, done, listOf } from "./route.ts";

export const localModel = z.object({
  id: z.string(),
  path: z.string().describe("The GGUF file, or the first part of a split one"),
  source: z.string().optional().describe("What it was pulled from"),
  size_bytes: z.int(),
  kind: z
    .enum(["chat", "completion", "embedding"])
    .describe("`completion`: it has no chat template. `embedding`: it writes no text"),
  architecture: z.string(),
  parameters: z.int(),
  quantization: z.string(),
  context_length: z.int(),
  calls_tools: z.boolean().describe("Its chat template has a syntax for tool calls"),
  reasons: z.boolean().describe("Its chat template has a thinking mode"),
  advice: z.string().optional().describe("Present when the model is too small for agent work: what to do next"),
  modified_at: z.iso.datetime(),
});
export type LocalModel = z.infer<typeof localModel>;

export const download = z.object({
  id: z.string(),
  source: z.string(),
  model: z.string().optional().describe("The model's id, once known"),
  state: z.enum(["resolving", "downloading", "verifying", "converting", "done", "failed", "cancelled"]),
  completed_bytes: z.int(),
  total_bytes: z.int().optional(),
  error: errorDetail.optional(),
});
export type Download = z.infer<typeof download>;

export function hasEnded({ state }: Download): boolean {
  return state === "done" || state === "failed" || state === "cancelled";
}

/** A size in decimal units, as model hubs show it. */
export function formatBytes(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 999.5e3 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export const recommendation = z.object({
  source: z.string(),
  name: z.string(),
  description: z.string(),
  size_bytes: z.int(),
  fits: z.boolean().describe("This machine has the memory for it"),
  installed: z.boolean(),
  advice: localModel.shape.advice,
});
export type Recommendation = z.infer<typeof recommendation>;

export const modelSetup = z.object({
  first_run: z
    .enum(["ready", "fetching", "needs_model"])
    .describe("`needs_model`: there is none and none is on its way"),
  notices: z.array(z.string()).describe("What first run chose, skipped or could not do, and what to do next"),
  downloads: z.array(download),
  recommendations: z.array(recommendation).describe("Best first"),
});
export type ModelSetup = z.infer<typeof modelSetup>;

export const pullRequest = z.object({
  source: z.string().trim().min(1).max(4096).describe("org/repo[:quant], a URL, or an absolute path"),
});

export const localModelRoutes = {
  list: defineRoute({
    method: "GET",
    path: "/local-models",
    summary: "List the models on this machine, best first",
    access: "models",
    response: listOf(localModel),
  }),
  setup: defineRoute({
    method: "GET",
    path: "/local-models/setup",
    summary: "First-run state, downloads and recommended models",
    access: "manage-models",
    response: modelSetup,
  }),
  pull: defineRoute({
    method: "POST",
    path: "/local-models/downloads",
    summary: "Start a download, or join the one already running for this source",
    access: "manage-models",
    body: pullRequest,
    response: download,
    status: 202,
  }),
  followDownload: defineRoute({
    method: "GET",
    path: "/local-models/downloads/:id/events",
    summary: "Follow a download until it ends",
    access: "manage-models",
    events: download,
  }),
  cancelDownload: defineRoute({
    method: "DELETE",
    path: "/local-models/downloads/:id",
    summary: "Cancel a download; pulling again resumes it",
    access: "manage-models",
    response: done,
  }),
  show: defineRoute({
    method: "GET",
    path: "/local-models/:id",
    summary: "Describe a local model",
    access: "models",
    response: localModel,
  }),
  remove: defineRoute({
    method: "DELETE",
    path: "/local-models/:id",
    summary: "Delete a local model",
    access: "manage-models",
    response: done,
  }),
};
