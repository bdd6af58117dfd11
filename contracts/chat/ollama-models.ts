/** The part of Ollama's API that lists and manages models. */
import { z } from "zod";
import { jsonObject } from "../model-port.ts";
import { defineRoute } from "../route.ts";
import { maybe } from "./fields.ts";

const name = maybe(z.string().max(4096));
const naming = z.object({ model: name, name: name.describe("The older spelling of `model`") });
export type Naming = z.infer<typeof naming>;

const details = z.object({
  parent_model: z.string(),
  format: z.string(),
  family: z.string(),
  families: z.array(z.string()),
  parameter_size: z.string(),
  quantization_level: z.string(),
});

const tag = z.object({
  name: z.string(),
  model: z.string(),
  modified_at: z.iso.datetime(),
  size: z.int(),
  digest: z.string().describe("Changes with the file, but is not a hash of its content"),
  details,
});
export type OllamaTag = z.infer<typeof tag>;

const pullProgress = z.object({
  status: z.string(),
  digest: z.string().optional(),
  total: z.int().optional(),
  completed: z.int().optional(),
});
export type PullProgress = z.infer<typeof pullProgress>;

export const ollamaModelRoutes = {
  tags: defineRoute({
    method: "GET",
    path: "/tags",
    summary: "Ollama's list of models",
    access: "models",
    response: z.object({ models: z.array(tag) }),
  }),
  show: defineRoute({
    method: "POST",
    path: "/show",
    summary: "Ollama's description of a model",
    access: "models",
    body: naming,
    response: z.object({
      details,
      model_info: jsonObject,
      capabilities: z.array(z.string()),
      modified_at: z.iso.datetime(),
      modelfile: z.string(),
      parameters: z.string(),
      template: z.string(),
    }),
  }),
  ps: defineRoute({
    method: "GET",
    path: "/ps",
    summary: "Ollama's list of loaded models",
    access: "models",
    response: z.object({
      models: z.array(tag.extend({ expires_at: z.iso.datetime(), size_vram: z.int(), context_length: z.int() })),
    }),
  }),
  pull: defineRoute({
    method: "POST",
    path: "/pull",
    summary:
      "Ollama's pull, of anything that `roost pull` takes. A stream is one such object a line. A download needs the manage-models scope",
    access: "models",
    body: naming.extend({ stream: maybe(z.boolean()) }),
    response: pullProgress,
  }),
  remove: defineRoute({
    method: "DELETE",
    path: "/delete",
    summary: "Ollama's delete",
    access: "manage-models",
    body: naming,
    response: z.object({ status: z.literal("success") }),
  }),
  version: defineRoute({
    method: "GET",
    path: "/version",
    summary: "The release of Ollama whose API Roost speaks, and Roost's own",
    access: "public",
    response: z.object({ version: z.string(), roost_version: z.string() }),
  }),
};
