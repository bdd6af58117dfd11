import { z } from "zod";
import { localModel } from "./local-models.ts";
import { defineRoute } from "./route.ts";

/** A model that a request can name, in the shape of OpenAI's model object plus Roost's own fields. */
const listedModel = z.object({
  id: z.string(),
  object: z.literal("model"),
  created: z.int(),
  owned_by: z.string().describe("`roost` for a local model, else the provider's id"),
  local: z.boolean(),
  kind: localModel.shape.kind.optional(),
  context_length: z.int().optional(),
  advice: z.string().optional(),
});
export type ListedModel = z.infer<typeof listedModel>;

export const modelRoutes = {
  list: defineRoute({
    method: "GET",
    path: "/models",
    summary: "List the models that this caller may use, local ones first and best first",
    access: "models",
    response: z.object({ object: z.literal("list"), data: z.array(listedModel) }),
  }),
  show: defineRoute({
    method: "GET",
    path: "/models/:id+",
    summary: "Describe one model",
    access: "models",
    response: listedModel,
  }),
};
